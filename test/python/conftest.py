# SPDX-License-Identifier: Apache-2.0
"""What the Python tests share. They run against the installed wheel."""

import os
from pathlib import Path

import itk
import numpy as np
import pytest
from device_cases import case, cases  # noqa: F401 (fixtures)


@pytest.fixture(params=["cpu", "cuda"])
def backend(request):
    """Each back end's name. CUDA is skipped without a GPU, unless CUDA_MICROSCOPY_BACKEND=cuda."""
    runtime = itk.CudaMicroscopyRuntime
    optional = request.param == "cuda" and runtime.GetDefaultBackend().name != "CUDA"
    if optional and (reason := runtime.GetWhyCudaIsUnavailable(0)):
        pytest.skip(reason)
    return request.param


@pytest.fixture(scope="session")
def data():
    """The folder of public recordings."""
    folder = os.environ.get("CUDA_MICROSCOPY_DATA", "")
    if not os.path.isdir(folder):
        pytest.skip("CUDA_MICROSCOPY_DATA names no folder")
    return Path(folder)


@pytest.fixture(scope="session")
def fpm_setup():
    return {
        "version": 1,
        "wavelength_um": 0.532,
        "objective_na": 0.1,
        "magnification": 4,
        "camera_pixel_um": 6.5,
        "led_height_mm": 80,
        "led_grid": {"size": 7, "pitch_mm": 4},
    }


@pytest.fixture(scope="session")
def fpm_object():
    """Four samples a camera pixel, with random detail up to twice the objective's NA."""
    shape = (48 * 4, 64 * 4)
    fy, fx = np.meshgrid(*[np.fft.fftfreq(n, 6.5 / 4 / 4) for n in shape], indexing="ij")
    real, imaginary = np.random.default_rng(0).normal(size=(2, *shape))
    detail = np.fft.ifft2((real + 1j * imaginary) * (0.532 * np.hypot(fx, fy) < 0.2))
    return (1 + 0.3 * detail / detail.std()).astype(np.complex64)


@pytest.fixture(scope="session")
def fpm_frames(fpm_object, fpm_setup):
    frames = itk.fourier_ptychography_simulation_image_filter(
        fpm_object, setup=fpm_setup, upsampling=4, backend="cpu"
    )
    frames.flags.writeable = False
    return frames
