# SPDX-License-Identifier: Apache-2.0
"""Runs a filter on arrays that are on the GPU, as images that hold their memory there."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import itk

from . import _batches, _containers, _doubts, _images, _repeats, _second_inputs
from ._axes import Axes, ChannelAxis
from ._calls import Call, Progress
from ._extension import support
from ._images import Geometry, ImageType
from ._libraries import GpuLibrary, gpu_library_for, is_on_gpu
from ._names import camel_case, snake_case
from ._operations import Operation


class _Engine:
    """Runs the parts of one call, and remembers the last."""

    def __init__(self, operation: Operation, library: GpuLibrary) -> None:
        self._operation, self._library = operation, library

    def __call__(
        self,
        inputs: list[Any],
        geometry: Geometry | None,
        keywords: dict[str, Any],
        wanted: Sequence[str],
        progress: Progress,
    ) -> list[Any]:
        (array,), library = inputs, self._library
        stream = library.stream(array)

        def image_of(held: Any) -> Any:
            image = _images.class_of(ImageType(held.ndim, library.dtype(held))).New()
            image.SetRegions(tuple(held.shape)[::-1])
            support._ImportDevicePixels(image, library.address(held), stream)
            return image

        instances = self._operation.instances(keywords.get("ttype"))
        cls = instances[ImageType(array.ndim, library.dtype(array))]
        fitted = {k: _second_inputs.fit(cls, k, v) for k, v in keywords.items() if is_on_gpu(v)}
        images = {key: image_of(value) for key, value in fitted.items()}
        call = Call(self._operation, [image_of(array)], keywords | images)
        call.filter.UpdateOutputInformation()
        image = call.get("output")
        shape = tuple(image.GetLargestPossibleRegion().GetSize())[::-1]
        output = library.empty(array, shape, _images.type_of(image).dtype)
        support._ImportDevicePixels(image, library.address(output), stream)
        call.update(progress)
        self.filter, self._input, self._output = call.filter, array, output
        return [output if name == "output" else call.get(name) for name in wanted]

    def did_all(self, array: Any, result: Any) -> bool:
        """Whether the last filter took this array and gave this result, with nothing between."""
        library = self._library
        return all(
            (library.address(a), library.layout(a)) == (library.address(b), library.layout(b))
            for a, b in ((array, self._input), (result, self._output))
        )


def _adopt(operation: Operation, library: GpuLibrary, container: Any, keywords: Any) -> None:
    """Make all arrays on a GPU the library's own, and download those that are mere settings."""
    container.array = library.adopt(container.array)
    keywords.setdefault("backend", "cuda")
    device = keywords.setdefault("device_index", library.device(container.array))
    arrays = {"input": container.array}
    for key, value in keywords.items():
        if is_on_gpu(array := container.align(value) if hasattr(value, "dims") else value):
            if operation.any_class.New().HasInput(camel_case(key)):
                keywords[key] = arrays[key] = library.adopt(array)
            else:
                keywords[key] = library.to_host(library.adopt(array))
    for key, array in arrays.items():
        if library.device(array) != device:
            raise ValueError(
                f"The {key} is on GPU {library.device(array)} but the job is on GPU {device}; "
                "keep the arrays and device_index to one GPU."
            )


def make_function(name: str, class_name: str) -> Callable[..., Any]:
    operation = Operation(class_name, name)
    on_host = getattr(itk, snake_case(class_name))
    repeats = _repeats.Repeats()

    def run(
        array: Any,
        channel_axis: ChannelAxis,
        keywords: dict[str, Any],
        wanted: list[str],
        progress: Progress,
    ) -> tuple[_Engine, list[Any]]:
        operation.check_names(keywords, wanted)
        container = _containers.open_container(array)
        if not is_on_gpu(container.array):
            raise TypeError(
                f"{name} takes an array on an NVIDIA GPU, and this {type(array).__name__} is not; "
                f"move it there, or call itk.{on_host.__name__}."
            )
        if operation.needs_pixel_size and keywords.get("pixel_size") is None:
            raise TypeError(f"{name} needs pixel_size= with an array, which has no spacing.")
        library = gpu_library_for(container.array)
        _adopt(operation, library, container, keywords)
        axes = Axes.choose(
            operation, container.array.shape, container.names, channel_axis, keywords
        )
        engine = _Engine(operation, library)
        with library.working_on(container.array):
            batch = _batches.Batch(operation, container, axes, keywords)
            return engine, batch.run(engine, [], wanted, progress)

    def function(
        array: Any,
        /,
        *,
        channel_axis: ChannelAxis = None,
        returns: str | Sequence[str] = "output",
        progress: Progress = None,
        **keywords: Any,
    ) -> Any:
        library, key = gpu_library_for(array), None
        if returns == "output" and progress is None and channel_axis is None:
            key = _repeats.key_of(library, array, keywords)
        if key is not None and (output := repeats.run(key, library, array, keywords)) is not None:
            return output

        wanted = [returns] if isinstance(returns, str) else list(returns)
        doubts = _doubts.count()
        engine, results = run(array, channel_axis, dict(keywords), wanted, progress)
        # One that was doubted must be doubted again.
        if key is not None and engine.did_all(array, results[0]) and _doubts.count() == doubts:
            output = results[0]
            repeats.keep(
                key,
                _repeats.KeptFilter(engine.filter, output.shape, library.dtype(output), keywords),
            )
        return results[0] if isinstance(returns, str) else tuple(results)

    function.__name__ = function.__qualname__ = name
    function.__module__ = f"{__package__}.device"
    function.__doc__ = f"`itk.{on_host.__name__}` for an array on the GPU.\n\n{on_host.__doc__}"
    _, *parameters = inspect.signature(on_host).parameters.values()
    first_parameter = inspect.Parameter("array", inspect.Parameter.POSITIONAL_ONLY)
    vars(function)["__signature__"] = inspect.Signature([first_parameter, *parameters])
    return function
