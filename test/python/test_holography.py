# SPDX-License-Identifier: Apache-2.0
"""The holography filters on NumPy arrays. Lengths are in micrometres."""

import itk
import numpy as np
import pytest

LIGHT = {"wavelength": 0.5, "pixel_size": 2.0}
Y, X = np.mgrid[:60, :75]
HILL = 8 * np.exp(-((X - 37) ** 2 + (Y - 30) ** 2) / 15**2)
DISC = np.where(np.hypot(X - 30, Y - 25) < 4, 0.2, 1.0)


def propagated(field, distance, wavelength=0.5):
    fy, fx = np.meshgrid(*[np.fft.fftfreq(n, 2.0) for n in field.shape], indexing="ij")
    axial = np.sqrt(wavelength**-2 - fx**2 - fy**2) - 1 / wavelength
    return np.fft.ifft2(np.fft.fft2(field) * np.exp(2j * np.pi * distance * axial))


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.complex64, 1e-5), (np.complex128, 1e-11)])
def test_propagation_keeps_the_precision(backend, dtype, tolerance):
    result = itk.wave_propagation_image_filter(
        DISC.astype(dtype), distance=150, backend=backend, **LIGHT
    )
    assert result.dtype == dtype
    np.testing.assert_allclose(result, propagated(DISC, 150), atol=tolerance)


def test_focal_stack(backend):
    stack = itk.wave_propagation_image_filter(
        DISC[None], range=(0, 100), planes=3, backend=backend, **LIGHT
    )
    np.testing.assert_allclose(stack, [propagated(DISC, z) for z in (0, 50, 100)], atol=1e-11)


@pytest.mark.parametrize("method", ["sharpness", "axis_transformation"])
def test_autofocus(backend, method):
    field, distance, warnings = itk.autofocus_image_filter(
        propagated(DISC, -200),
        method=method,
        returns=("output", "distance", "warnings"),
        backend=backend,
        **LIGHT,
    )
    assert distance == pytest.approx(200, abs=1)
    assert not warnings
    np.testing.assert_allclose(field, DISC, atol=0.02)


def test_hologram_to_unwrapped_phase(backend):
    def record(field):
        return itk.off_axis_hologram_image_filter(
            field, angle_degrees=(4, -4), backend=backend, **LIGHT
        )

    field = itk.off_axis_demodulation_image_filter(
        record(np.exp(1j * HILL)), background=record(np.exp(0j * HILL)), backend=backend
    )
    inside = (X > 5) & (X < 70) & (Y > 5) & (Y < 55)
    phase = itk.phase_unwrap_image_filter(field, mask=inside.astype(np.uint8), backend=backend)
    np.testing.assert_allclose(phase, np.where(inside, HILL, np.nan), atol=0.1)


def test_phase_shifting(backend):
    frames = np.array([2 + 2 * np.cos(HILL - step * np.pi / 2) for step in range(4)])
    field = itk.phase_shifting_demodulation_image_filter(frames, backend=backend)
    np.testing.assert_allclose(field, np.exp(1j * HILL), atol=1e-12)


def test_conversions(backend):
    colours = itk.chromatic_compensation_image_filter(
        np.array([propagated(DISC, -30, 0.6), DISC]),
        wavelengths=(0.6, 0.5),
        focal_lengths=(1030, 1000),
        pixel_size=2.0,
        backend=backend,
    )
    np.testing.assert_allclose(colours, [DISC, DISC], atol=1e-11)
    stripes = np.exp(2j * np.pi * Y / 10)
    narrowed = itk.horizontal_parallax_hologram_image_filter(
        stripes, numerical_aperture=0.025, backend=backend, **LIGHT
    )
    np.testing.assert_allclose(narrowed, np.exp(-np.pi) * stripes, atol=1e-12)


def test_a_missing_wavelength_is_named():
    with pytest.raises(RuntimeError, match="wavelength is missing"):
        itk.autofocus_image_filter(DISC, pixel_size=2.0)
