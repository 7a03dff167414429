# SPDX-License-Identifier: Apache-2.0
"""One run of a filter, on inputs that it takes as they are."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import itk

from . import _images, _runs, _second_inputs
from ._names import camel_case
from ._operations import Operation

Progress = Callable[[float], object] | None


class Call:
    """Holds the filter, and the views of the arrays that it reads."""

    def __init__(
        self, operation: Operation, images: Sequence[Any], keywords: Mapping[str, Any]
    ) -> None:
        settings = dict(keywords)
        pixel_size, ttype = settings.pop("pixel_size", None), settings.pop("ttype", None)
        inputs = [itk.output(image) for image in images]
        if pixel_size is not None:
            inputs = [_images.with_pixel_size(image, pixel_size) for image in inputs]
        cls = operation.instances(ttype)[_images.type_of(inputs[0])]
        self.filter = cls.New(*inputs)
        self.filter._spacing_is_given = pixel_size is not None

        for key, value in settings.items():
            if _second_inputs.is_array(value) and _second_inputs.types_taken(cls, key):
                image = _images.view(_second_inputs.fit(cls, key, value))
                settings[key] = _second_inputs.place(image, inputs[0])
            elif pixel_size is not None and _images.is_image(image := itk.output(value)):
                spacing = (*inputs[0].GetSpacing(), 1)[: image.GetImageDimension()]
                settings[key] = _images.with_pixel_size(image, spacing)
        self._held = images, inputs, settings
        itk.set_inputs(self.filter, [], settings)

    def get(self, name: str) -> Any:
        return getattr(self.filter, f"Get{camel_case(name)}")()

    def update(self, progress: Progress) -> None:
        with _runs.reporting(self.filter, progress) if progress else contextlib.nullcontext():
            self.filter.UpdateLargestPossibleRegion()
