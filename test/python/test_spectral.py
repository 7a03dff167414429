# SPDX-License-Identifier: Apache-2.0
"""The shifts and the spectral-cube filters, against NumPy."""

import itk
import numpy as np
import pytest


def noise(shape, dtype=np.float32):
    real, imaginary = np.random.default_rng(0).uniform(0, 100, (2, *shape))
    return (real + 1j * imaginary if np.dtype(dtype).kind == "c" else real).astype(dtype)


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.float64, np.complex64, np.complex128])
@pytest.mark.parametrize("shape", [(7, 10), (3, 8, 5)])
def test_fft_shift_is_numpys(backend, dtype, shape):
    array = noise(shape, dtype)
    shift = itk.cuda_fft_shift_image_filter
    np.testing.assert_array_equal(shift(array, backend=backend), np.fft.fftshift(array))
    np.testing.assert_array_equal(
        shift(array, axes=[0], inverse=True, backend=backend), np.fft.ifftshift(array, -1)
    )


def test_fourier_shift_follows_the_definition(backend):
    array = noise((9, 15), np.uint16)
    fy, fx = np.meshgrid(np.fft.fftfreq(9), np.fft.fftfreq(15), indexing="ij")
    expected = np.fft.ifft2(np.fft.fft2(array) * np.exp(-2j * np.pi * (0.3 * fx - 1.5 * fy)))
    moved = itk.fourier_shift_image_filter(array, shift=[0.3, -1.5], backend=backend)
    np.testing.assert_allclose(moved, expected.real, atol=1e-3)


@pytest.mark.parametrize("form", [np.asarray, np.ravel, np.ndarray.tolist])
def test_slice_shifts_are_pairs_or_flat(backend, form):
    cube = noise((3, 6, 8))
    shifts = np.array([[1, 0], [0, -2], [3, 1]])
    expected = [np.roll(plane, xy, (1, 0)) for plane, xy in zip(cube, shifts, strict=True)]
    moved = itk.fourier_shift_image_filter(cube, slice_shifts=form(shifts), backend=backend)
    np.testing.assert_allclose(moved, expected, atol=1e-3)
    with pytest.raises(ValueError, match=r"shape \(2, 3\)"):
        itk.fourier_shift_image_filter(cube, slice_shifts=shifts.T, backend=backend)


def test_continuum_is_the_masked_least_squares_fit(backend):
    cube = noise((20, 1, 6))
    wavelengths = np.geomspace(400, 700, 20)
    mask = np.ones(cube.shape, np.uint8)
    mask[8:11] = 0
    used = mask[:, 0, 0] > 0
    fit = np.vander(wavelengths, 3) @ np.polyfit(wavelengths[used], cube[used, 0], 2)
    residuals, unfitted = itk.continuum_subtraction_image_filter(
        cube,
        wavelengths=wavelengths,
        mask=mask,
        backend=backend,
        returns=("output", "unfitted_pixels"),
    )
    np.testing.assert_allclose(residuals[:, 0], cube[:, 0] - fit, atol=1e-4)
    assert unfitted == 0


def test_deconvolution_removes_what_scales_with_the_wavelength(backend):
    wavelengths = np.linspace(1, 1.5, 12)
    y, x = np.mgrid[-32:32, -32:32]
    cube = np.array([np.exp(-((x / w - 8) ** 2 + (y / w) ** 2) / 6) for w in wavelengths])
    residuals = itk.spectral_deconvolution_image_filter(
        cube, wavelengths=wavelengths, backend=backend
    )
    assert np.abs(residuals).max() < 1e-5
    with pytest.raises(RuntimeError, match="wavelengths are missing"):
        itk.spectral_deconvolution_image_filter(cube)


def test_complex_outputs_add_through_numpy(backend):
    array = noise((6, 9), np.complex64)
    image = itk.cuda_fft_shift_image_filter(itk.image_from_array(array), backend=backend)
    total = itk.image_from_array(itk.array_from_image(image) + itk.array_from_image(image))
    total.CopyInformation(image)
    modulus = itk.complex_to_modulus_image_filter(total)
    np.testing.assert_allclose(modulus, 2 * np.abs(np.fft.fftshift(array)), rtol=1e-6)
