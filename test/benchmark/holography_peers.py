# SPDX-License-Identifier: Apache-2.0
"""Time the jobs of Holography.cxx in CuPy and scikit-image, and count errors of unwrapping.

Usage: python holography_peers.py [focus] [unwrap]. unwrap needs cuda-microscopy on the PATH.
"""

import statistics
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial

import numpy as np


def milliseconds(job: Callable[[], object]) -> float:
    return 1e3 * statistics.median(timeit.repeat(job, number=1, repeat=4)[1:])


def focus() -> None:
    import cupy as cp

    side, wavenumber = 2048, 1 / 0.532
    real, imaginary = np.random.default_rng(0).normal(size=(2, side, side))
    field = cp.asarray((real + 1j * imaginary).astype(np.complex64))
    squares = cp.fft.fftfreq(side, 3.45) ** 2
    lag = wavenumber - cp.sqrt(wavenumber**2 - squares[:, None] - squares)
    exponent = (-2j * np.pi * lag).astype(np.complex64)

    def sharpest() -> int:
        spectrum = cp.fft.fft2(field)
        energies = []
        for distance in np.linspace(0, 20000, 101).tolist():
            plane = abs(cp.fft.ifft2(spectrum * cp.exp(distance * exponent)))
            energies.append(sum(cp.square(cp.diff(plane, axis=axis)).sum() for axis in (0, 1)))
        return int(cp.stack(energies).argmax())

    print(f"CuPy, 101 planes of 2048 x 2048: {milliseconds(sharpest):.1f} ms")


def wrong_pixels(result: np.ndarray, truth: np.ndarray) -> int:
    turns = np.rint((result - truth) / (2 * np.pi))
    turns = turns[np.isfinite(turns)]
    return int(np.count_nonzero(turns != np.median(turns)))


def unwrap() -> None:
    import tifffile
    from skimage.restoration import unwrap_phase

    y, x = np.mgrid[:1024, :1024]
    squared = ((x - 512) ** 2 + (y - 512) ** 2) / 512**2
    for name, noise, radius in (("clean", 0.1, 2), ("noisy", 0.7, 2), ("masked", 0.1, 1)):
        truth = 150 * np.exp(-4 * squared) + 0.1 * x
        truth += np.random.default_rng(0).normal(0, noise, truth.shape)
        wrapped = np.ma.array(np.angle(np.exp(1j * truth)), mask=squared > radius**2)
        with tempfile.TemporaryDirectory() as folder:
            tifffile.imwrite(f"{folder}/in.tif", wrapped.filled(np.nan).astype(np.float32))
            command = ["cuda-microscopy", "unwrap", "in.tif", "out.tif"]
            subprocess.run(command, cwd=folder, check=True)
            ours = tifffile.imread(f"{folder}/out.tif")
        print(
            f"scikit-image, {name}: {milliseconds(partial(unwrap_phase, wrapped)):.0f} ms, "
            f"{wrong_pixels(unwrap_phase(wrapped).filled(np.nan), truth)} wrong pixels; "
            f"cuda-microscopy has {wrong_pixels(ours, truth)}"
        )


if __name__ == "__main__":
    jobs = {"focus": focus, "unwrap": unwrap}
    for chosen in sys.argv[1:] or jobs:
        jobs[chosen]()
