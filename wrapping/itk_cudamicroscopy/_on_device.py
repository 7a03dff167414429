# SPDX-License-Identifier: Apache-2.0
"""Runs a filter on arrays that are on the GPU.

The filter is set up as for NumPy, on host arrays of the same shape whose pages are never touched.
It is then lent the device memory to use in their place.
"""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import itk
import numpy as np
from numpy.typing import NDArray

from . import _arrays, _gpu_arrays
from ._calls import Call
from ._extension import support
from ._gpu_arrays import GpuArray, Layout
from ._names import camel_case, snake_case

# A thread's own default stream is not that of the threads that help it to upload. The legacy
# default stream is ordered with them all.
_PER_THREAD_STREAM, _LEGACY_STREAM = 2, 0


def _check(what: str, layout: Layout, device: int) -> None:
    if layout.dtype not in np.sctypeDict:
        raise TypeError(f"The {what} is {layout.dtype}; convert it to a type that NumPy has.")
    if not layout.is_contiguous or layout.address % np.dtype(layout.dtype).itemsize:
        raise ValueError(
            f"The {what} is not C-contiguous and aligned; "
            "copy it with cupy.ascontiguousarray() or Tensor.contiguous()."
        )
    if layout.device != device:
        raise ValueError(
            f"The {what} is on GPU {layout.device} but the job is on GPU {device}; "
            "keep the arrays and device_index to one GPU."
        )


def _lend(call: Call, arrays: dict[str, GpuArray], stand_ins: dict[str, NDArray[Any]]) -> Any:
    """Give the filter the arrays and a new one for its output, and return that."""
    for key, stand_in in stand_ins.items():
        if _arrays.as_array(call.get(key)).ctypes.data != stand_in.ctypes.data:
            raise TypeError(
                f"The {key} is {stand_in.dtype}, which is converted only on the host; "
                "on the GPU, give a mask as bool or uint8, and others in the input's precision."
            )
    call.filter.UpdateOutputInformation()
    image = call.get("output")
    shape = tuple(image.GetLargestPossibleRegion().GetSize())[::-1]
    output = arrays["input"].empty(shape, _arrays.describe(image)[1])
    stream = output.current_stream()
    stream = _LEGACY_STREAM if stream == _PER_THREAD_STREAM else stream
    for key, array in (arrays | {"output": output}).items():
        support._LendDeviceBuffer(call.filter, call.get(key), array.layout.address, stream)
    return output.array


def make_function(name: str, class_name: str) -> Callable[..., Any]:
    template = getattr(itk, class_name)
    on_host = getattr(itk, snake_case(class_name))
    blank = template.values()[0].New()

    def function(
        array: Any,
        /,
        *,
        returns: str | Sequence[str] = "output",
        progress: Callable[[float], object] | None = None,
        **keywords: Any,
    ) -> Any:
        if not _arrays.is_on_gpu(array):
            raise TypeError(
                f"{name} takes an array on an NVIDIA GPU, and this {type(array).__name__} is not; "
                f"move it there, or call itk.{on_host.__name__}."
            )
        adopt = _gpu_arrays.library_for(array)
        arrays = {"input": adopt(array)}
        for key, value in keywords.items():
            if _arrays.is_on_gpu(value):
                if blank.HasInput(camel_case(key)):
                    arrays[key] = adopt(value)
                else:  # settings, unlike a filter's inputs, are read on the host
                    keywords[key] = adopt(value).to_host()
        first = arrays["input"].layout
        _arrays.input_type(template, name, len(first.shape), first.dtype, rounding=False)
        keywords.setdefault("backend", "cuda")
        device = keywords.setdefault("device_index", first.device)
        for key, value in arrays.items():
            _check(key, value.layout, device)

        stand_ins = {key: np.empty(v.layout.shape, v.layout.dtype) for key, v in arrays.items()}
        settings = keywords | stand_ins
        with np.errstate(all="ignore"):  # in converting a stand-in, which _lend then refuses
            call = Call(class_name, name, [settings.pop("input")], settings, returns)
        output = _lend(call, arrays, stand_ins)
        call.update(progress)
        for key in (*arrays, "output"):
            call.get(key).ReleaseData()  # so that no getter takes a stand-in for the pixels
        return call.results(output=output)

    function.__name__ = function.__qualname__ = name
    function.__module__ = f"{__package__}.device"
    function.__doc__ = f"`itk.{on_host.__name__}` for an array on the GPU.\n\n{on_host.__doc__}"
    _, *parameters = inspect.signature(on_host).parameters.values()
    first_parameter = inspect.Parameter("array", inspect.Parameter.POSITIONAL_ONLY)
    vars(function)["__signature__"] = inspect.Signature([first_parameter, *parameters])
    return function
