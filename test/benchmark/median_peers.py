# SPDX-License-Identifier: Apache-2.0
"""Times the medians of CuPy and NPP on the device, in Gpixel/s, for the windows in Median.cxx.

Needs a GPU, CuPy and the CUDA Toolkit's NPP.
"""

import ctypes
import math
from collections.abc import Callable
from functools import partial
from typing import Any

import cupy as cp
from cuda.pathfinder import load_nvidia_dynamic_lib
from cupyx.profiler import benchmark
from cupyx.scipy import ndimage

FLAT = [(side, side) for side in (3, 5, 7, 9, 15, 31)]
SOLID = [(3, 3, 3), (5, 5, 5), (7, 7, 7), (3, 1, 1), (5, 3, 3), (3, 5, 5)]


class Pair(ctypes.Structure):
    """NppiSize and NppiPoint."""

    _fields_ = (("x", ctypes.c_int), ("y", ctypes.c_int))


class StreamContext(ctypes.Structure):
    """NppStreamContext."""

    _fields_ = (
        ("stream", ctypes.c_void_p),
        ("device", ctypes.c_int),
        ("MultiProcessorCount", ctypes.c_int),
        ("MaxThreadsPerMultiProcessor", ctypes.c_int),
        ("MaxThreadsPerBlock", ctypes.c_int),
        ("MaxSharedMemoryPerBlock", ctypes.c_size_t),
        ("major", ctypes.c_int),
        ("minor", ctypes.c_int),
        ("flags", ctypes.c_uint),
        ("reserved", ctypes.c_int),
    )


def npp_median(image: Any, side: int) -> Callable[[], None]:
    """NPP has no borders, so this reads the image from its corner and writes what fits."""
    library = ctypes.CDLL(load_nvidia_dynamic_lib("nppif").abs_path)
    kind = {"float32": "32f", "uint16": "16u"}[image.dtype.name]
    device = cp.cuda.Device()
    context = StreamContext(
        None, 0, *(device.attributes[f[0]] for f in StreamContext._fields_[2:6])
    )
    context.major, context.minor = divmod(int(device.compute_capability), 10)
    region, mask = Pair(*(n - side + 1 for n in image.shape[::-1])), Pair(side, side)
    size = ctypes.c_uint()
    library[f"nppiFilterMedianGetBufferSize_{kind}_C1R_Ctx"](
        region, mask, ctypes.byref(size), context
    )
    arrays = image, cp.empty_like(image), cp.empty(size.value + 1, "uint8")

    def run() -> None:
        source, target, scratch = (ctypes.c_void_p(array.data.ptr) for array in arrays)
        pitch = image.strides[0]
        status = library[f"nppiFilterMedian_{kind}_C1R_Ctx"](
            source, pitch, target, pitch, region, mask, Pair(0, 0), scratch, context
        )
        if status != 0:
            raise RuntimeError(f"NPP failed with status {status}.")

    return run


def main() -> None:
    for dtype in ("float32", "uint16"):
        for window in FLAT + SOLID:
            samples = math.prod(window)
            side = (
                (8192 if samples < 80 else 2048)
                if window in FLAT
                else (384 if samples < 100 else 128)
            )
            image = (cp.random.random((side,) * len(window), "float32") * 65535).astype(dtype)
            peers = {"CuPy": partial(ndimage.median_filter, image, window, mode="nearest")}
            if window in FLAT:
                peers["NPP"] = npp_median(image, window[0])
            for name, job in peers.items():
                seconds = benchmark(job, name=name, n_repeat=2, n_warmup=1).gpu_times.min()
                shape = "x".join(map(str, window[::-1]))
                print(f"{name:5}{dtype:8}{shape:6}{image.size / seconds / 1e9:9.3f}", flush=True)


if __name__ == "__main__":
    main()
