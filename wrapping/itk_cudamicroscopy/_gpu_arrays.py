# SPDX-License-Identifier: Apache-2.0
"""Arrays on a GPU, as CuPy or PyTorch holds them.

Each library takes in the arrays of others without a copy, and has its current stream wait for them.
"""

import abc
import dataclasses
import sys
from typing import Any


@dataclasses.dataclass
class Layout:
    address: int
    shape: tuple[int, ...]
    dtype: str
    is_contiguous: bool
    device: int


class GpuArray(abc.ABC):
    array: Any
    layout: Layout

    @abc.abstractmethod
    def __init__(self, value: Any) -> None: ...

    @abc.abstractmethod
    def current_stream(self) -> int:
        """The cudaStream_t that the library now uses on this array's GPU."""

    @abc.abstractmethod
    def empty(self, shape: tuple[int, ...], dtype: str) -> "GpuArray":
        """A new array on the same GPU."""

    @abc.abstractmethod
    def to_host(self) -> Any:
        """A NumPy array with the same values."""


class _CuPyArray(GpuArray):
    def __init__(self, value: Any) -> None:
        import cupy

        if not isinstance(value, cupy.ndarray):
            value = cupy.from_dlpack(value) if hasattr(value, "__dlpack__") else cupy.asarray(value)
        self.array = value
        self.layout = Layout(
            value.data.ptr, value.shape, value.dtype.name, value.flags.c_contiguous, value.device.id
        )

    def current_stream(self) -> int:
        import cupy

        return int(cupy.cuda.get_current_stream(self.layout.device).ptr)

    def empty(self, shape: tuple[int, ...], dtype: str) -> GpuArray:
        import cupy

        with self.array.device:
            return _CuPyArray(cupy.empty(shape, dtype))

    def to_host(self) -> Any:
        return self.array.get()


class _TorchArray(GpuArray):
    def __init__(self, value: Any) -> None:
        import torch

        if not isinstance(value, torch.Tensor):
            value = torch.from_dlpack(value)
        if value.requires_grad:
            raise TypeError("These filters have no gradient; detach() the tensor first.")
        # conj() only marks a tensor, and leaves its memory as it was.
        self.array = value = value.resolve_conj().resolve_neg()
        dtype = str(value.dtype).removeprefix("torch.")
        self.layout = Layout(
            value.data_ptr(), tuple(value.shape), dtype, value.is_contiguous(), value.device.index
        )

    def current_stream(self) -> int:
        import torch

        return int(torch.cuda.current_stream(self.layout.device).cuda_stream)

    def empty(self, shape: tuple[int, ...], dtype: str) -> GpuArray:
        import torch

        return _TorchArray(self.array.new_empty(shape, dtype=getattr(torch, dtype)))

    def to_host(self) -> Any:
        return self.array.numpy(force=True)


def library_for(value: object) -> type[GpuArray]:
    """PyTorch for its own tensors, and CuPy for all other arrays."""
    torch = sys.modules.get("torch")
    return _TorchArray if torch and isinstance(value, torch.Tensor) else _CuPyArray
