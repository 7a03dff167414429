# SPDX-License-Identifier: Apache-2.0
"""Time calls of itk_cudamicroscopy.device on CuPy arrays, each waited for, beside CuPy's own.

Usage: python python_calls.py [calls] [medians] [cliffs] [holography]
"""

import functools
import itertools
import math
import sys
import time
import timeit
import warnings
from collections.abc import Callable
from typing import Any

import cupy as cp
import numpy as np
from cupyx.scipy import ndimage

from itk_cudamicroscopy import device

LIGHT = {"wavelength": 0.532, "pixel_size": 3.45}
CAMERAS = [(2048, 2048), (1080, 1440), (1200, 1920), (2048, 2448), (3648, 5472)]
WINDOWS = [
    *[(side, side) for side in (3, 5, 7, 9, 15, 17, 21, 31)],
    *[(3, 5), (3, 3, 3), (3, 3, 5), (5, 5, 3), (5, 5, 5), (7, 7, 3), (7, 7, 7), (1, 1, 51)],
]


def milliseconds(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> float:
    """The median over the calls of about a tenth of a second, after two to warm up."""
    call, wait = functools.partial(function, *arguments, **keywords), cp.cuda.Device().synchronize
    timer = timeit.Timer(lambda: (call(), wait()))
    repeats = int(np.clip(0.1 / timer.repeat(2, 1)[1], 3, 500))
    return 1000 * float(np.median(timer.repeat(repeats, 1)))


def row(name: str, ours: float, peer: float | None = None, unit: str = "ms") -> None:
    print(f"{name:52}{ours:9.3f} {unit}", f"  CuPy {peer:.3f}" if peer else "", flush=True)


def noise(shape: tuple[int, ...], dtype: str = "float32") -> Any:
    return (cp.random.random(shape, "float32") * 65535).astype(dtype)


def checkers(shape: tuple[int, ...]) -> Any:
    squares = cp.arange(shape[-1]) // 37 + cp.arange(shape[-2])[:, None] // 29
    return (squares % 5 * 60 + 25 * cp.random.standard_normal(shape)).astype("float32")


def calls() -> None:
    for name, array in (("16 x 16", noise((16, 16))), ("8192² complex", noise((8192,) * 2, "F"))):
        row(
            f"FFT shift, {name}",
            milliseconds(device.fftshift, array),
            milliseconds(cp.fft.fftshift, array),
        )
    for side in (2048, 16384):
        array = noise((side, side))
        peer = milliseconds(ndimage.median_filter, array, 3, mode="nearest")
        row(f"Median 3², {side}² float", milliseconds(device.median, array), peer)
    plane = checkers((2048, 2048))
    row("Non-local means 2048², nothing given", milliseconds(device.nlmeans, plane))
    row("  with sigma given", milliseconds(device.nlmeans, plane, sigma=25.0))
    radii = {"patch_radius": (2, 2, 1), "search_radius": (7, 7, 2)}
    row(
        "Non-local means 256³, patch 2,2,1, search 7,7,2",
        milliseconds(device.nlmeans, checkers((256,) * 3), **radii),
    )


def median_rate(array: Any, window: tuple[int, ...], shape: str = "box") -> float:
    radius = tuple(side // 2 for side in window)
    return float(array.size / milliseconds(device.median, array, radius=radius, shape=shape) / 1e6)


def medians() -> None:
    """Windows are x, y, z. The first call compiles, unless NVRTC has the kernel on disk."""
    for window in WINDOWS:
        size = (8192, 8192) if len(window) == 2 else (384, 384, 384)
        start = time.perf_counter()
        rates = [median_rate(noise(size, dtype), window) for dtype in ("float32", "uint16")]
        seconds = (time.perf_counter() - start) / 2
        small = noise((1024, 1024) if len(window) == 2 else (128, 96, 96))
        peer = (
            small.size
            / milliseconds(ndimage.median_filter, small, window[::-1], mode="nearest")
            / 1e6
        )
        name = f"Median {' x '.join(map(str, window))}; uint16 {rates[1]:.1f}; {seconds:.1f} s each"
        row(name, rates[0], peer, "Gpixel/s")


def cliffs() -> None:
    """The windows that are slowest beside one that contains them."""
    flat = [(w, "box") for w in itertools.product((1, 3, 5, 9, 15), (1, 3, 5, 7, 15))]
    flat += [
        ((side, side), shape) for side in (5, 7, 9, 15, 23, 25, 27) for shape in ("box", "disc")
    ]
    solid = [(w, "box") for w in itertools.product((1, 3, 5), repeat=3)]
    solid += [((side,) * 3, shape) for side in (3, 5, 7, 9) for shape in ("box", "disc")]
    for cases, size in ((flat, (8192, 8192)), (solid, (384, 384, 384))):
        array = noise(size)
        rates = {case: median_rate(array, *case) for case in cases}
        ratios = [
            (rates[large] / rates[small], small, large)
            for small, large in itertools.permutations(rates, 2)
            if all(np.less_equal(small[0], large[0])) and (large[1] == "box" or small[1] == "disc")
        ]
        for ratio, small, large in sorted(ratios)[-4:]:
            row(f"{small} against {large}", ratio, unit=f"times; {rates[small]:.1f} Gpixel/s")


def holography() -> None:
    scan = {"metric": "gradient_energy", "range": (0.0, 20000.0), "planes": 101, "downsampling": 1}
    for shape in CAMERAS:
        field = (noise(shape) + 1j * noise(shape)).astype("complex64")
        with warnings.catch_warnings(action="ignore"):  # noise has no focus
            taken = milliseconds(device.autofocus, field, **scan, **LIGHT)
        row(
            f"Focus scan, {shape[1]} x {shape[0]}; {1e6 * taken / math.prod(shape):.2f} ns a pixel",
            taken,
        )

    y, x = cp.mgrid[:2048, :2048].astype("float32")
    cell = 9 * cp.exp(-((x - 900) ** 2 + (y - 1100) ** 2) / 200**2)
    fringes = 1000 + 800 * cp.cos(1.3 * x + 1.7 * y + cell + 0.002 * x)
    series = (fringes + 20 * cp.random.standard_normal((64, 2048, 2048), "float32")).astype("H")

    def to_phase() -> Any:
        fields = device.propagate(device.demodulate(series), distance=50.0, **LIGHT)
        return device.unwrap(fields, flatten="curvature")

    rate = len(series) / milliseconds(to_phase) * 1000
    row(
        f"Demodulate, refocus, unwrap, flatten; {float(abs(to_phase()[-1]).max()):.2f} of 9 rad",
        rate,
        unit="frames/s",
    )


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (calls, medians, cliffs, holography)}
    for chosen in sys.argv[1:] or jobs:
        jobs[chosen]()
