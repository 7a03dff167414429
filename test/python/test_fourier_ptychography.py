# SPDX-License-Identifier: Apache-2.0
"""Fourier ptychography as Python users meet it. The C++ tests cover its numerics in depth."""

import json

import itk
import numpy as np
import pytest

reconstruct = itk.fourier_ptychography_image_filter


def relative_error(field, truth):
    """Up to one complex factor, and away from the edges."""
    field, truth = field[32:-32, 32:-32], truth[32:-32, 32:-32]
    return np.linalg.norm(field * np.vdot(field, truth) / np.vdot(field, field) - truth) / (
        np.linalg.norm(truth)
    )


def test_detail_beyond_the_objective_is_recovered(fpm_object, fpm_frames, fpm_setup, backend):
    field, used = reconstruct(
        fpm_frames,
        setup=fpm_setup,
        upsampling=4,
        backend=backend,
        returns=("output", "backend_used"),
    )
    assert used.name.lower() == backend
    assert field.dtype == np.complex64
    # All that the objective itself passes is 0.24 away.
    assert relative_error(field, fpm_object) < 0.24 / 4


@pytest.mark.parametrize(("pixel", "photons"), [(itk.UC, 200), (itk.US, 20000)])
def test_integer_frames_give_what_their_values_do(fpm_object, fpm_setup, pixel, photons):
    types = (itk.Image[itk.complex[itk.F], 2], itk.Image[pixel, 3])
    frames = itk.fourier_ptychography_simulation_image_filter(
        fpm_object, setup=fpm_setup, upsampling=4, photons=photons, ttype=types
    )
    assert (frames.dtype, frames.shape) == (pixel.dtype, (49, 48, 64))
    clipping = fpm_setup | {"saturation_level": np.iinfo(frames.dtype).max}
    np.testing.assert_array_equal(
        reconstruct(frames, setup=fpm_setup, epochs=2),
        reconstruct(frames.astype(np.float32), setup=clipping, epochs=2),
    )


def test_an_image_comes_out_in_millimetres(fpm_frames, fpm_setup):
    field = reconstruct(itk.image_from_array(fpm_frames), setup=fpm_setup, upsampling=4, epochs=1)
    assert tuple(field.GetSpacing()) == pytest.approx([6.5e-3 / 4 / 4] * 2)


def test_a_setup_is_a_dict_a_path_or_an_object(fpm_frames, fpm_setup, tmp_path):
    path = tmp_path / "setup.json"
    path.write_text(json.dumps(fpm_setup))
    setup = itk.FourierPtychographySetup.New()
    setup.Read(path)
    with_numpy = {key: value for key, value in fpm_setup.items() if key != "led_grid"} | {
        "led_position_mm": np.array(setup.GetLedPositionMm()),
        "magnification": np.float32(4),
    }
    expected = reconstruct(fpm_frames, setup=fpm_setup, epochs=1)
    for form in (path, str(path), setup, with_numpy):
        np.testing.assert_array_equal(reconstruct(fpm_frames, setup=form, epochs=1), expected)


def test_led_positions_are_pairs():
    setup = itk.FourierPtychographySetup.New(led_position_mm=np.array([[0, 1], [2, 3]]))
    assert setup.GetLedPositionMm() == ((0, 1), (2, 3))
    for wrong in ([[0, 1, 2]], [0, 1], "ab", None):
        with pytest.raises(TypeError, match=r"\(x, y\) pairs"):
            setup.SetLedPositionMm(wrong)


def test_a_bad_setup_is_explained(fpm_frames, fpm_setup, tmp_path):
    for setup, kind, message in [
        (fpm_setup | {"wavelenght_um": 0.5}, RuntimeError, "wavelenght_um"),
        (tmp_path / "absent.json", RuntimeError, "absent.json"),
        (fpm_setup | {"led_grid": {7}}, TypeError, "numbers, strings, lists and dicts"),
        (7, TypeError, "a path, a dict or"),
    ]:
        with pytest.raises(kind, match=message):
            reconstruct(fpm_frames, setup=setup)


def test_a_real_recording_goes_from_file_to_file(data, tmp_path):
    folder = data / "fpm/njust_usaf"
    field, residuals = reconstruct(
        itk.imread(folder / "frames.tif"),
        setup=folder / "setup.json",
        returns=("output", "residuals"),
    )
    assert residuals[-1] < residuals[0]
    itk.imwrite(field, tmp_path / "field.nrrd")
    np.testing.assert_array_equal(
        np.asarray(itk.imread(tmp_path / "field.nrrd")), np.asarray(field)
    )
