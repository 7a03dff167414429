# SPDX-License-Identifier: Apache-2.0
"""NonLocalMeansImageFilter from Python."""

import itk
import numpy as np
import pytest

CLEAN = np.kron(np.random.default_rng(0).uniform(50, 200, (4, 5)), np.ones((24, 24)))
NOISY = CLEAN + np.random.default_rng(1).normal(0, 10, CLEAN.shape)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "uint16", "float32", "float64"])
def test_needs_no_settings_and_reports_the_noise(backend, dtype):
    result, sigma = itk.non_local_means_image_filter(
        NOISY.round().astype(dtype), backend=backend, returns=("output", "sigma_used")
    )
    assert result.dtype == dtype
    assert sigma == pytest.approx(10, rel=0.1)
    assert np.std(result - CLEAN) < 3


def test_a_huge_strength_averages_the_window(backend):
    volume = np.random.default_rng(2).random((5, 6, 7))
    result = itk.non_local_means_image_filter(
        volume, strength=1e4, search_radius=(2, 1, 1), patch_radius=1, backend=backend
    )
    assert result[2, 3, 3] == pytest.approx(volume[1:4, 2:5, 1:6].mean(), rel=1e-4)


@pytest.mark.parametrize("dtype", ["bool", "uint8", "float32"])
def test_a_mask_limits_the_work(backend, dtype):
    mask = CLEAN > 120
    settings = {"noise": "poisson", "backend": backend}
    result = itk.non_local_means_image_filter(NOISY, mask=mask.astype(dtype), **settings)
    expected = np.where(mask, itk.non_local_means_image_filter(NOISY, **settings), NOISY)
    np.testing.assert_array_equal(result, expected)


def test_a_strength_of_zero_is_refused():
    with pytest.raises(RuntimeError, match="use a positive number"):
        itk.non_local_means_image_filter(NOISY, strength=0)
