# SPDX-License-Identifier: Apache-2.0
"""A filter over every channel and volume of an array, on the host or on a GPU."""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import itk
import numpy as np

from . import _images, _parts, _pixel_types, _second_inputs
from ._axes import Axes, Index
from ._calls import Progress
from ._containers import Container
from ._images import Geometry, ImageType
from ._libraries import dtype_of, is_on_gpu, library_of
from ._operations import FFT_SHIFT, Operation

Engine = Callable[[list[Any], Geometry | None, dict[str, Any], Sequence[str], Progress], list[Any]]
"""Runs the filter on dense arrays of a type that it takes, and returns the results named."""


def _unmasked(operation: Operation, key: str, array: Any) -> Any:
    if not np.ma.isMaskedArray(array):
        return array
    if key == "mask":
        return array.filled(0)
    if key in _second_inputs.PER_PIXEL:
        return np.ma.filled(array.astype(_pixel_types.floating(array.dtype.name)), np.nan)
    return _parts.fill_with_mean(operation.name, key, array)


def _repeats_one_slice(array: Any) -> bool:
    stride = array.stride(0) if hasattr(array, "stride") else array.strides[0]
    return bool(array.ndim == 3 and (len(array) == 1 or stride == 0))


def _report(progress: Callable[[float], object], done: int, count: int, fraction: float) -> None:
    progress((done + fraction) / count)


class Batch:
    """The input and the keywords of one call, cut into parts."""

    def __init__(
        self, operation: Operation, container: Container, axes: Axes, keywords: Mapping[str, Any]
    ) -> None:
        self.operation, self.axes = operation, axes
        self._container = container
        self._keywords = axes.settings(operation, keywords)
        self._second_inputs: dict[str, Any] = {}
        array = container.array
        self._masked = np.ma.isMaskedArray(getattr(array, "_meta", array))
        self.dtype = self._working_type(dtype_of(array))
        for key, value in keywords.items():
            is_data = _second_inputs.is_array(value) or _images.is_image(itk.output(value))
            if is_data and _second_inputs.types_taken(self._class, key):
                self._add_second_input(key, value)

    @property
    def _class(self) -> Any:
        image_type = ImageType(len(self.axes.part_shape), self.dtype)
        return self.operation.instances(self._keywords.get("ttype"))[image_type]

    def _working_type(self, dtype: str) -> str:
        ndim, ttype = len(self.axes.part_shape), self._keywords.get("ttype")
        return _parts.working_type(self.operation, dtype, ndim, self._masked, ttype)

    def _add_second_input(self, key: str, value: Any) -> None:
        array = self._container.align(value)
        array = _unmasked(self.operation, key, array if is_on_gpu(array) else np.asanyarray(array))
        taken = _second_inputs.types_taken(self._class, key)
        if key in _second_inputs.PER_PIXEL:
            self._second_inputs[key] = self.axes.spread(key, array)
            return
        self._second_inputs[key] = self.axes.share(array, [choice.ndim for choice in taken])
        if needs_floats(taken, key, dtype_of(array)):
            self.dtype = self._working_type("float32")

    def keywords(self, index: Index) -> dict[str, Any]:
        keywords = self._keywords | {key: a[index] for key, a in self._second_inputs.items()}
        for key in self._second_inputs.keys() & _second_inputs.PER_PIXEL:
            # What was broadcast from one slice stays one, for a filter that takes it for all.
            if _repeats_one_slice(array := keywords[key]):
                if self.operation.fits_cubes:
                    keywords[key] = array[:1]
                elif min(_second_inputs.types_taken(self._class, key)).ndim == 2:
                    keywords[key] = array[0]
        return keywords

    def _run_part(
        self, engine: Engine, inputs: list[Any], index: Index, names: list[str], report: Progress
    ) -> dict[str, Any]:
        """The results that are named. Those that need nothing more done to them may be images."""
        keywords, geometry = self.keywords(index), self._container.geometry(self.axes)
        parts = [_parts.Part(self.operation, array, self.dtype, keywords) for array in inputs]
        found = engine([part.pixels for part in parts], geometry, keywords, names, report)
        results = dict(zip(names, found, strict=True))
        converted = self.operation.keeps_type and self.dtype != dtype_of(inputs[0])
        if "output" in results and (self._masked or converted):
            moved_mask = None
            if self._masked and self.operation.class_name == FFT_SHIFT:
                mask = np.ma.getmaskarray(inputs[0]).astype(np.uint8, order="C")
                moved_mask = _as_array(engine([mask], None, keywords, ["output"], None)[0]) != 0
            results["output"] = parts[0].finish(_as_array(results["output"]), moved_mask=moved_mask)
        return results

    def run(
        self, engine: Engine, others: Sequence[Any], wanted: Sequence[str], progress: Progress
    ) -> list[Any]:
        """`others` are any inputs after the first, which have its axes."""
        arranged = [self.axes.arrange(array) for array in (self._container.array, *others)]
        stacks = {name: _Stack(self.axes.outer_shape) for name in wanted}
        count = math.prod(self.axes.outer_shape)
        for done, index in enumerate(self.axes.indices()):
            report = functools.partial(_report, progress, done, count) if progress else None
            inputs = [array[index] for array in arranged]
            last = self._run_part(engine, inputs, index, list(stacks), report)
            for name, result in last.items():
                stacks[name].put(index, _as_array(result))
        return [self._wrapped(name, stacks[name].whole, last[name]) for name in wanted]

    def _wrapped(self, name: str, whole: Any, last: Any) -> Any:
        """The output, and any other result with a value for each pixel, laid out as the input."""
        is_image = _images.is_image(last)
        if is_image and self._container.is_image and not self.axes.outer:
            return last
        per_pixel = getattr(whole, "shape", None) == self.axes.outer_shape + self.axes.part_shape
        is_output = name == "output" and (is_image or _second_inputs.is_array(last))  # or a setup
        if not (per_pixel or is_output) or (is_image and _images.has_components(last)):
            return whole
        placed = Geometry.of(last) if is_image and self._container.is_image else None
        return self._container.wrap(self.axes.restore(whole), self.axes, placed)


def _as_array(result: Any) -> Any:
    return _images.pixels(result) if _images.is_image(result) else result


def needs_floats(taken: Sequence[ImageType], key: str, dtype: str) -> bool:
    """Whether a second input shares the integer type of the input, and does not fit it."""
    given = _pixel_types.checked(key, dtype)
    return key != "mask" and "int" in taken[0].dtype and not np.can_cast(given, taken[0].dtype)


class _Stack:
    """One result of every part: an array with the outer axes first, of objects if it must be."""

    def __init__(self, outer_shape: tuple[int, ...]) -> None:
        self._outer_shape = outer_shape
        self.whole: Any = None

    def put(self, index: Index, result: Any) -> None:
        if not self._outer_shape:
            self.whole = result
            return
        if self.whole is None:
            self.whole = self._allocate(result)
        self.whole[index] = result

    def _allocate(self, first: Any) -> Any:
        if not _second_inputs.is_array(first):
            plain = type(first) in (bool, int, float)
            return np.empty(self._outer_shape, type(first) if plain else object)
        shape = self._outer_shape + tuple(first.shape)
        if np.ma.isMaskedArray(first):
            return np.ma.array(np.empty(shape, first.dtype), mask=True)
        return library_of(first).empty(first, shape, dtype_of(first))
