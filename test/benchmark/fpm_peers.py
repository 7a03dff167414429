# SPDX-License-Identifier: Apache-2.0
"""What a Python user would write instead, for timing beside the product."""

import math
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from fpm_case import HEIGHT, NA, PITCH, PIXEL, SIDE, WAVELENGTH
from scipy import fft


def window_corners(n: int, upsampling: int) -> list[tuple[int, int]]:
    """Where each LED's n x n window lies in the centred spectrum."""
    steps = [(i - SIDE // 2) * PITCH for i in range(SIDE)]
    middle, bins = (upsampling - 1) * n // 2, n * PIXEL / WAVELENGTH
    return [
        (
            middle + round(bins * x / math.hypot(x, y, HEIGHT)),
            middle + round(bins * y / math.hypot(x, y, HEIGHT)),
        )
        for x in steps
        for y in steps
    ]


def pytorch_epoch_seconds(n: int, upsampling: int = 8, batch: int = 26) -> float:
    """One epoch of the feature-domain method on the whole field, on the GPU."""
    import torch

    corners = window_corners(n, upsampling)
    frames = torch.rand(len(corners), n, n, device="cuda")
    field = torch.randn((n * upsampling,) * 2, dtype=torch.complex64, device="cuda")
    pupil = torch.ones(n, n, dtype=torch.complex64, device="cuda")
    moments = torch.zeros_like(field.real), torch.zeros_like(pupil.real)

    def epoch() -> float:
        torch.cuda.synchronize()
        start = time.perf_counter()
        for first in range(0, len(corners), batch):
            part = slice(first, first + batch)
            windows = [np.s_[y : y + n, x : x + n] for x, y in corners[part]]
            spectrum = torch.fft.fft2(field)
            cut = torch.stack([spectrum[w] for w in windows])
            model = torch.fft.ifft2(cut * pupil) / upsampling**2
            residual, pull = model.abs() - frames[part], 0
            for axis in (1, 2):
                sign = torch.sign(residual.roll(-1, axis) - residual)
                pull = pull + sign.roll(1, axis) - sign
            back = torch.fft.fft2(pull * torch.sgn(model))
            spectrum.zero_()
            for w, g in zip(windows, back * pupil.conj(), strict=True):
                spectrum[w] += g
            gradients = torch.fft.ifft2(spectrum), (cut.conj() * back).sum(0)
            for x, v, g in zip((field, pupil), moments, gradients, strict=True):
                v.lerp_(g.abs().square_(), 0.001)
                x.sub_(g / v.sqrt().add_(1e-4), alpha=5e-4)
        torch.cuda.synchronize()
        return time.perf_counter() - start

    epoch()
    return epoch()


def numpy_updates_per_second(cores: int) -> float:
    """With a process for each core, all running at once."""
    with ProcessPoolExecutor(cores) as pool:
        return sum(pool.map(numpy_tile_rate, [128] * cores))


def numpy_tile_rate(n: int) -> float:
    """Sequential updates of one tile a second, in single precision."""
    corners = window_corners(n, 4)
    f = (np.arange(n) - n // 2) / (n * PIXEL) * WAVELENGTH
    inside = np.flatnonzero(abs(f) <= NA)
    box = np.s_[inside[0] : inside[-1] + 1, inside[0] : inside[-1] + 1]
    disc = (np.hypot(f[:, None], f) <= NA)[box].astype("float32")
    rng = np.random.default_rng(1)
    amplitudes = rng.random((len(corners), n, n), "float32")
    fade = np.ones((n, n), "float32")

    def epoch(spectrum: np.ndarray) -> None:
        pupil, peak = np.ones(disc.shape, "complex64"), abs(spectrum).max()
        for (x, y), amplitude in zip(corners, amplitudes, strict=True):
            window = spectrum[y : y + n, x : x + n][box]
            model = fft.ifft2(window * pupil * disc, (n, n))
            model *= fade * (amplitude / (abs(model) + 1e-12) - 1)
            change = fft.fft2(model)[: len(disc), : len(disc)] * disc
            size = abs(window)
            gain = size / peak / (size**2 + 1e-3 * peak**2 / n**2)
            moved = pupil + window.conj() * change * gain
            window += pupil.conj() * change / abs(pupil) ** 2
            size = abs(moved)
            pupil = moved * (size.clip(0.9, 1.1) / size)

    shape = (8, 4 * n, 4 * n)
    spectra = (rng.random(shape, "float32") + 1).astype("complex64")
    start = time.perf_counter()
    for spectrum in spectra:
        epoch(spectrum)
    return len(spectra) * len(corners) / (time.perf_counter() - start)
