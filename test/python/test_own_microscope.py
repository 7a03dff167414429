# SPDX-License-Identifier: Apache-2.0
"""Calibration, the corrections and the pictures of Fourier ptychography, as Python takes them."""

import json

import itk
import numpy as np
import pytest

reconstruct = itk.fourier_ptychography_image_filter


def test_a_turned_board_is_calibrated(fpm_frames, fpm_setup, backend):
    rough = fpm_setup | {"led_grid": fpm_setup["led_grid"] | {"rotation_deg": 6}}
    setup, changes, before, after = itk.fourier_ptychography_calibrator(
        fpm_frames,
        setup=rough,
        backend=backend,
        returns=("output", "changes", "residual_before", "residual_after"),
    )
    assert json.loads(setup.GetJson())["led_grid"]["rotation_deg"] == pytest.approx(0, abs=1)
    assert any("turned" in sentence for sentence in changes)
    assert after < before
    assert reconstruct(fpm_frames, setup=setup, upsampling=4, epochs=1).shape == (192, 256)


def test_shuffled_frames_are_refused(fpm_frames, fpm_setup):
    with pytest.raises(RuntimeError, match="No geometry"):
        itk.fourier_ptychography_calibrator(
            np.random.default_rng(0).permutation(fpm_frames), setup=fpm_setup
        )


def test_one_integer_dark_frame_is_subtracted(fpm_frames, fpm_setup, backend):
    dark = np.random.default_rng(0).integers(0, 3, fpm_frames.shape[1:], np.uint16)
    keywords = {"setup": fpm_setup, "epochs": 2, "backend": backend}
    np.testing.assert_allclose(
        reconstruct(fpm_frames + dark.astype(np.float32), dark_frames=dark, **keywords),
        reconstruct(fpm_frames, **keywords),
        atol=0.01,
    )


def test_a_plain_pupil_array_is_taken(fpm_frames, fpm_setup):
    y, x = np.mgrid[-1:1:99j, -1:1:99j]
    keywords = {"setup": fpm_setup, "epochs": 1, "recover_pupil": False, "returns": "pupils"}
    (pupil,) = reconstruct(fpm_frames, starting_pupil=np.exp(1j * x), **keywords)
    middle = pupil[len(pupil) // 2]
    assert np.angle(middle[middle != 0])[[0, -1]] == pytest.approx([-1, 1], abs=0.06)
    with pytest.raises(TypeError, match="complex"):
        reconstruct(fpm_frames, starting_pupil=y, **keywords)


def test_a_region_with_its_findings(fpm_frames, fpm_setup, backend):
    keywords = {"setup": fpm_setup, "upsampling": 4, "epochs": 5, "backend": backend}
    keywords |= {"recover_gains": True, "refine_directions": True, "measure_frames": True}
    field, gains, changes, residuals, preview = reconstruct(
        fpm_frames,
        region=(10, 20, 30, 16),
        returns=("output", "frame_gains", "direction_changes", "frame_residuals", "preview"),
        **keywords,
    )
    np.testing.assert_array_equal(field, reconstruct(fpm_frames, **keywords)[80:144, 40:160])
    assert (np.shape(gains), np.shape(changes), np.shape(residuals)) == ((49,), (49, 2), (49,))
    assert (preview.dtype, preview.shape[2]) == (np.uint8, 3)
    assert preview.std() > 20


def test_three_fields_make_a_picture(fpm_object, backend):
    red = np.roll(fpm_object, 3, axis=1)
    picture, shifts = itk.fourier_ptychography_color_image_filter(
        red, 2 * fpm_object, fpm_object, backend=backend, returns=("output", "shifts")
    )
    assert (picture.dtype, picture.shape) == (np.uint8, (*fpm_object.shape, 3))
    np.testing.assert_allclose(shifts, [(3, 0), (0, 0), (0, 0)], atol=0.1)
    assert np.ptp(picture[8:-8, 8:-8].astype(int), axis=2).max() < 8
