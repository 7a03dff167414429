# SPDX-License-Identifier: Apache-2.0
"""One call of a filter as a function: from arguments to a filter object, and on to results."""

import contextlib
import difflib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import itk

from . import _arrays, _runs
from ._names import camel_case, snake_case

_TABLES = {"slice_shifts"}  # keywords that may be 2-D arrays, and are no images


def needs_pixel_size(cls: Any) -> bool:
    return hasattr(cls, "_needs_pixel_size")


def _check_names(names: Sequence[str], verb: str, cls: Any, what: str) -> None:
    for name in names:
        if not (name and hasattr(cls, verb + camel_case(name))):
            known = [snake_case(method[3:]) for method in dir(cls) if method.startswith(verb)]
            hint = "".join(
                f"; did you mean {k!r}" for k in difflib.get_close_matches(name, known, 1)
            )
            raise TypeError(f"{what} {name!r}{hint}{'?' if hint else '.'}")


class Call:
    """Holds the filter, and the views of the arrays that it reads. Errors speak of `name`."""

    def __init__(
        self,
        class_name: str,
        name: str,
        images: Sequence[Any],
        keywords: Mapping[str, Any],
        returns: str | Sequence[str] = "output",
    ) -> None:
        template = getattr(itk, class_name)
        cls = template.values()[0]
        self._single = isinstance(returns, str)
        self._wanted = [returns] if isinstance(returns, str) else list(returns)
        keywords = dict(keywords)
        pixel_size = keywords.pop("pixel_size", None) if needs_pixel_size(cls) else None
        _check_names([k for k in keywords if k != "ttype"], "Set", cls, f"{name} takes no")
        _check_names(self._wanted, "Get", cls, f"{name} has no result")
        if not images:
            raise TypeError(f"{name} takes an image or an array as its first argument.")

        self._from_array = not isinstance(images[0], itk.LightObject)
        if self._from_array and needs_pixel_size(cls) and pixel_size is None:
            raise TypeError(f"{name} needs pixel_size= with an array, which has no spacing.")
        inputs = [
            itk.output(image)
            if isinstance(image, itk.LightObject)
            else _arrays.input_view(image, template, name)
            for image in images
        ]
        settings = keywords | {
            key: _arrays.keyword_view(value, inputs[0])
            for key, value in keywords.items()
            if _arrays.is_array(value) and key not in _TABLES
        }
        if pixel_size is not None:
            inputs = [_arrays.with_pixel_size(image, pixel_size) for image in inputs]
            for key, value in settings.items():
                if isinstance(value, itk.Image):
                    settings[key] = _arrays.with_pixel_size(value, pixel_size)
        self._views = inputs, settings
        self.filter = template.New(*inputs, **settings)

    def get(self, name: str) -> Any:
        return getattr(self.filter, f"Get{camel_case(name)}")()

    def update(self, progress: Callable[[float], object] | None) -> None:
        with _runs.reporting(self.filter, progress) if progress else contextlib.nullcontext():
            self.filter.UpdateLargestPossibleRegion()

    def results(self, **known: Any) -> Any:
        """What `returns` asked for, taking `known` in place of getters."""
        results = [known[name] if name in known else self.get(name) for name in self._wanted]
        if self._from_array:
            results = [_arrays.as_array(result) for result in results]
        return results[0] if self._single else tuple(results)
