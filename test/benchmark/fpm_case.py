# SPDX-License-Identifier: Apache-2.0
"""A simulated Fourier ptychography recording with a known answer, and its scorer.

It shares nothing with the product's forward model. Each LED is a point source, the
field is not periodic, the pupil is aberrated, and the camera counts photons.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import tifffile

try:
    import cupy as xp
    from cupyx.scipy import fft
except ImportError:
    from scipy import fft

    xp = np

Array = Any  # of NumPy or CuPy

# Lengths are in micrometres.
WAVELENGTH, NA, MAGNIFICATION, CAMERA_PIXEL = 0.532, 0.1, 4, 6.5
PITCH, HEIGHT, SIDE = 4000.0, 65000.0, 19
PIXEL = CAMERA_PIXEL / MAGNIFICATION
FINE = 4  # samples of the truth in a camera pixel
MARGIN = 32  # camera pixels simulated beyond each edge


def to_host(array: Array) -> Array:
    return array if xp is np else array.get()


def radius_na(n: int) -> Array:
    f = xp.asarray(np.fft.fftfreq(n, PIXEL / FINE) * WAVELENGTH, "float32")
    return xp.hypot(f[:, None], f)


def low_bins(n: int) -> tuple[Array, Array]:
    """Indexes the n x n lowest frequencies of a larger spectrum."""
    keep = xp.asarray(np.rint(np.fft.fftfreq(n) * n).astype(int))
    return keep[:, None], keep


def specimen(n: int, rng: np.random.Generator) -> Array:
    """Blobs with sharp edges plus fine texture; amplitude and phase are unrelated."""
    na = radius_na(n)

    def texture(scale: float, power: float) -> Array:
        noise = xp.asarray(rng.standard_normal((n, n), "float32"))
        t = fft.ifft2(fft.fft2(noise) / (1 + (na / scale) ** 2) ** power).real
        return t / t.std()

    amplitude = 0.7 + 0.15 * xp.tanh(4 * texture(0.04, 2)) + 0.04 * texture(0.1, 0.7)
    phase = 0.4 * xp.tanh(3 * texture(0.04, 2)) + 0.06 * texture(0.1, 0.7)
    field = amplitude * xp.exp(1j * phase)
    return fft.ifft2(fft.fft2(field) * (na < 0.5)).astype("complex64")


def make(
    folder: Path,
    size: int,
    seed: int = 1,
    rough: bool = False,
    misaligned: bool = False,
    frame_leds: list[list[int]] | None = None,
) -> None:
    """Writes frames.tif, setup.json and truth.npy.

    A rough case has background light, and an LED on the edge of the NA. A misaligned
    board is turned, scaled and shifted, and its setup does not say so.
    """
    n = size + 2 * MARGIN
    rng = np.random.default_rng(seed)
    truth = specimen(n * FINE, rng)
    f = xp.asarray(np.fft.fftfreq(n, PIXEL) * WAVELENGTH / NA, "float32")
    rho2 = f[:, None] ** 2 + f**2
    pupil = (rho2 <= 1) * xp.exp(1j * (0.6 * rho2 + 0.4 * (f[:, None] ** 2 - f**2)))
    x = (xp.arange(n * FINE) / FINE - MARGIN - (size - 1) / 2) * PIXEL
    steps = (np.arange(SIDE) - SIDE // 2) * PITCH
    stated = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2) + 610.0 * rough
    leds = stated @ [1, 1j]
    if misaligned:
        turn = np.radians(rng.uniform(2, 4) * rng.choice([-1, 1]))
        leds = leds * np.exp(1j * turn) * rng.uniform(0.95, 1.05)
        leds += rng.uniform(-1200, 1200, 2) @ [1, 1j]

    def intensity(led: complex) -> Array:
        path = xp.sqrt((x - led.real) ** 2 + (x[:, None] - led.imag) ** 2 + HEIGHT**2)
        light = xp.exp(2j * np.pi * (path / WAVELENGTH % 1).astype("float32"))
        spectrum = fft.fft2(truth * light, norm="forward")[low_bins(n)]
        image = abs(fft.ifft2(spectrum * pupil, norm="forward")) ** 2
        return image[MARGIN:-MARGIN, MARGIN:-MARGIN].astype("float64")

    groups = frame_leds or [[led] for led in range(len(leds))]
    frames, exposures = np.empty((len(groups), size, size), "uint16"), []
    photons = xp.random.default_rng(seed)
    for j, group in enumerate(groups):
        image = sum(intensity(leds[led]) for led in group)
        exposure = 2.0 ** np.clip(np.floor(np.log2(2.5 / float(xp.max(image)))), -2, 6)
        mean = image * 20000 * exposure + (100 + 2 * exposure) * rough
        frames[j] = to_host(photons.poisson(mean).clip(0, 65535).astype("uint16"))
        exposures.append(float(exposure))

    folder.mkdir(parents=True, exist_ok=True)
    tifffile.imwrite(folder / "frames.tif", frames, photometric="minisblack")
    inner = slice(MARGIN * FINE, -MARGIN * FINE)
    np.save(folder / "truth.npy", to_host(truth[inner, inner]))
    setup = {
        "version": 1,
        "wavelength_um": WAVELENGTH,
        "objective_na": NA,
        "magnification": MAGNIFICATION,
        "camera_pixel_um": CAMERA_PIXEL,
        "exposure": exposures,
        "led_height_mm": HEIGHT / 1000,
        "led_position_mm": (stated / 1000).tolist(),
        "frame_leds": frame_leds,
    }
    (folder / "setup.json").write_text(json.dumps(setup))


def errors(field: Array, truth: Array) -> tuple[float, float, float]:
    """The errors of amplitude, phase detail and all phase: 0 is perfect, 1 a blank.

    Phase detail leaves out periods above about 20 micrometres, which this board
    barely measures. All phase keeps them, and any seams.
    """
    field, truth = xp.asarray(field, "complex64"), xp.asarray(truth)
    shared = low_bins(min(len(truth), len(field)))
    spectrum = xp.zeros_like(truth)
    spectrum[shared] = fft.fft2(field)[shared]
    field = fft.ifft2(spectrum)
    field *= abs(truth).mean() / abs(field).mean()
    ratio = field * truth.conj()
    slip = xp.angle(ratio * ratio.mean().conj())
    high_pass = 1 - xp.exp(-((radius_na(len(truth)) / (WAVELENGTH / 20)) ** 2))
    inner = (slice(8 * FINE, -8 * FINE),) * 2

    def relative(error: Array, of: Array) -> float:
        return float(error[inner].std() / of[inner].std())

    return (
        relative(abs(field) - abs(truth), abs(truth)),
        relative(fft.ifft2(fft.fft2(slip) * high_pass).real, xp.angle(truth)),
        relative(slip, xp.angle(truth)),
    )
