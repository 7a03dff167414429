# SPDX-License-Identifier: Apache-2.0
"""Time Python calls on CuPy arrays against the same calls on NumPy arrays, both on the GPU."""

import functools
import timeit
from collections.abc import Callable
from typing import Any

import cupy
import itk
import numpy as np

from itk_cudamicroscopy import device

SETUP = {
    "version": 1,
    "wavelength_um": 0.532,
    "objective_na": 0.1,
    "magnification": 4,
    "camera_pixel_um": 6.5,
    "led_height_mm": 80,
    "led_grid": {"size": 15, "pitch_mm": 4},
}
LIGHT = {"wavelength": 0.5, "pixel_size": 2, "distance": 100}
CASES = [
    (device.fftshift, itk.cuda_fft_shift_image_filter, (16, 16), "float32", {}),
    (device.fftshift, itk.cuda_fft_shift_image_filter, (8192, 8192), "complex64", {}),
    (device.median, itk.cuda_median_image_filter, (8192, 8192), "uint16", {"radius": 2}),
    (device.propagate, itk.wave_propagation_image_filter, (4096, 4096), "complex64", LIGHT),
    (device.nlmeans, itk.non_local_means_image_filter, (4096, 4096), "float32", {"sigma": 9}),
    (device.nlmeans, itk.non_local_means_image_filter, (4096, 4096), "float32", {}),
    (
        device.fpm,
        itk.fourier_ptychography_image_filter,
        (225, 1024, 1024),
        "uint16",
        {"setup": SETUP},
    ),
]


def milliseconds(call: Callable[[], Any]) -> float:
    """The median of seven calls, each waited for, after one to warm up."""
    times = timeit.repeat(lambda: (call(), cupy.cuda.Device().synchronize()), number=1, repeat=8)
    return 1000 * float(np.median(times[1:]))


if __name__ == "__main__":
    for on_device, on_host, shape, dtype, keywords in CASES:
        array = cupy.random.uniform(100, 200, shape, "float32").astype(dtype)
        resident = milliseconds(functools.partial(on_device, array, **keywords))
        copied = milliseconds(functools.partial(on_host, array.get(), backend="cuda", **keywords))
        print(on_device.__name__, shape, dtype, *keywords, f"{resident:.2f} ms, {copied:.2f} ms")
