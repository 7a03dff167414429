# SPDX-License-Identifier: Apache-2.0
"""What differs between the arrays of NumPy, CuPy and PyTorch.

Each GPU library takes in the arrays of others without a copy, and has its current stream wait for
them.
"""

import abc
import contextlib
import functools
import importlib
import sys
from collections.abc import Hashable
from typing import Any

import numpy as np

_DLPACK_CUDA_DEVICES = (2, 13)  # plain and managed memory
_PER_THREAD_STREAM, _LEGACY_STREAM = 2, 0


def is_on_gpu(value: Any) -> bool:
    if hasattr(value, "__dlpack_device__"):
        return value.__dlpack_device__()[0] in _DLPACK_CUDA_DEVICES
    return hasattr(value, "__cuda_array_interface__")


@functools.cache
def _name_of(dtype: np.dtype[Any]) -> str:
    """NumPy works it out anew each time, in Python."""
    return dtype.name


class Library:
    """NumPy, whose functions also pass Dask's arrays on to Dask."""

    module_name = "numpy"

    @property
    def xp(self) -> Any:
        """The module, for the functions that all three spell alike."""
        return sys.modules.get(self.module_name) or importlib.import_module(self.module_name)

    def dtype(self, array: Any) -> str:
        """NumPy's name for the type of the array's elements."""
        return _name_of(array.dtype)

    def dense(self, array: Any, dtype: str) -> Any:
        """`array` in C order, aligned and of this type, copied only if it must be."""
        return np.require(array, dtype, ["C", "A"])

    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        return self.xp.empty(shape, dtype)


class GpuLibrary(Library, abc.ABC):
    @abc.abstractmethod
    def adopt(self, value: Any) -> Any:
        """Any library's array on a GPU as one of this library."""

    @abc.abstractmethod
    def address(self, array: Any) -> int: ...

    @abc.abstractmethod
    def device(self, array: Any) -> int: ...

    @abc.abstractmethod
    def current_stream(self, array: Any) -> int:
        """The cudaStream_t that the library now uses on this array's GPU."""

    def stream(self, array: Any) -> int:
        """The cudaStream_t on which to filter this array."""
        # A thread's own default stream is not that of the threads that help it to upload. The
        # legacy default stream is ordered with them all.
        current = self.current_stream(array)
        return _LEGACY_STREAM if current == _PER_THREAD_STREAM else current

    @abc.abstractmethod
    def layout(self, value: Any) -> Hashable:
        """The shape, type and GPU of a dense array of this library; None for anything else."""

    @abc.abstractmethod
    def to_host(self, array: Any) -> Any: ...

    def working_on(self, array: Any) -> Any:
        """A context in which the library computes on this array's GPU."""
        return contextlib.nullcontext()


class _CuPy(GpuLibrary):
    module_name = "cupy"

    def adopt(self, value: Any) -> Any:
        if isinstance(value, self.xp.ndarray):
            return value
        return (self.xp.from_dlpack if hasattr(value, "__dlpack__") else self.xp.asarray)(value)

    def dense(self, array: Any, dtype: str) -> Any:
        if self.address(array) % array.dtype.itemsize:
            raise ValueError("The array is not aligned to the size of its elements; copy it.")
        return self.xp.ascontiguousarray(array, dtype)

    def address(self, array: Any) -> int:
        return int(array.data.ptr)

    def device(self, array: Any) -> int:
        return int(array.data.device_id)

    def current_stream(self, array: Any) -> int:
        return int(self.xp.cuda.get_current_stream(self.device(array)).ptr)

    def layout(self, value: Any) -> Hashable:
        is_own = type(value).__module__ == "cupy" and type(value) is self.xp.ndarray
        if is_own and value.flags.c_contiguous and value.data.ptr % value.itemsize == 0:
            return value.shape, value.dtype, value.data.device_id
        return None

    def to_host(self, array: Any) -> Any:
        return array.get()

    def working_on(self, array: Any) -> Any:
        return array.device


class _Torch(GpuLibrary):
    module_name = "torch"

    def adopt(self, value: Any) -> Any:
        if not isinstance(value, self.xp.Tensor):
            value = self.xp.from_dlpack(value)
        if value.requires_grad:
            raise TypeError("These filters have no gradient; detach() the tensor first.")
        # conj() only marks a tensor, and leaves its memory as it was.
        return value.resolve_conj().resolve_neg()

    def dtype(self, array: Any) -> str:
        return str(array.dtype).removeprefix("torch.")

    def dense(self, array: Any, dtype: str) -> Any:
        return array.to(getattr(self.xp, dtype)).contiguous()

    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        return like.new_empty(shape, dtype=getattr(self.xp, dtype))

    def address(self, array: Any) -> int:
        return int(array.data_ptr())

    def device(self, array: Any) -> int:
        return int(array.device.index)

    def current_stream(self, array: Any) -> int:
        return int(self.xp.cuda.current_stream(self.device(array)).cuda_stream)

    def layout(self, value: Any) -> Hashable:
        is_lazy = value.requires_grad or value.is_conj() or value.is_neg()
        if value.is_cuda and not value.is_sparse and value.is_contiguous() and not is_lazy:
            return value.shape, value.dtype, value.device
        return None

    def to_host(self, array: Any) -> Any:
        return array.numpy(force=True)


_CUPY, _TORCH = _CuPy(), _Torch()


def gpu_library_for(value: object) -> GpuLibrary:
    """PyTorch for its own tensors, and CuPy for all other arrays."""
    torch = sys.modules.get("torch")
    return _TORCH if torch and isinstance(value, torch.Tensor) else _CUPY


def library_of(array: Any) -> Library:
    return gpu_library_for(array) if is_on_gpu(array) else Library()


def dtype_of(array: Any) -> str:
    return library_of(array).dtype(array)
