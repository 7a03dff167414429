# SPDX-License-Identifier: Apache-2.0
"""itk_cudamicroscopy.dask on two worker processes, which these tests start on this machine."""

import logging
import os
import signal

import dask.array as da
import distributed
import itk
import numpy as np
import pytest
import zarr
from memory import peak_bytes, reset_peak

from itk_cudamicroscopy import _workers
from itk_cudamicroscopy import dask as chunked

FPM = {"tile_size": 32, "upsampling": 4, "epochs": 3}


@pytest.fixture(scope="module")
def client():
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            silence_logs=logging.CRITICAL,
        ) as cluster,
        distributed.Client(cluster, set_as_default=True) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def slide(fpm_object, fpm_setup):
    """A specimen and its frames, in stray light."""
    specimen = np.tile(fpm_object, (4, 4))
    return specimen, itk.fourier_ptychography_simulation_image_filter(
        specimen, setup=fpm_setup, upsampling=4, photons=50000, background=30, backend="cpu"
    )


def stored(path, array, chunks):
    return zarr.create_array(path, data=array, chunks=chunks, compressors=None)


def test_fpm_from_zarr_to_zarr(client, backend, slide, fpm_setup, tmp_path):
    specimen, frames = slide
    keywords = FPM | {"setup": fpm_setup, "backend": backend}
    result = chunked.fpm(stored(tmp_path / "in", frames, (49, 96, 64)), **keywords)
    assert result.numblocks == (2, 4)
    result.to_zarr(tmp_path / "out")
    field = zarr.open_array(tmp_path / "out")[:]
    whole = itk.fourier_ptychography_image_filter(frames, **keywords)
    assert np.abs(field - whole).max() < 1e-5 * np.abs(whole).mean()

    # The phase's error against the specimen, averaged over 16 samples to either side of each seam.
    error = field * specimen.conj()
    for axis in (0, 1):
        profile = error.sum(axis=1 - axis)
        for seam in np.cumsum(result.chunks[axis])[:-1]:
            step = profile[seam : seam + 16].sum() / profile[seam - 16 : seam].sum()
            assert abs(np.angle(step)) < 0.03


def test_median_then_nlmeans_of_a_volume(client, backend, tmp_path):
    volume = np.random.default_rng(0).poisson(np.linspace(9, 900, 80), (20, 60, 80)).astype("u2")
    stored(tmp_path / "in", volume, (10, 32, 32))
    keywords = {"search_radius": 2, "noise": "poisson", "backend": backend}
    median = chunked.median(da.from_zarr(tmp_path / "in"), backend=backend)
    chunked.nlmeans(median, **keywords).to_zarr(tmp_path / "out")
    median = itk.cuda_median_image_filter(volume, backend=backend)
    np.testing.assert_array_equal(
        zarr.open_array(tmp_path / "out")[:], itk.non_local_means_image_filter(median, **keywords)
    )


def test_a_killed_worker_costs_only_time(client, backend, slide, fpm_setup, tmp_path):
    mark = tmp_path / "killed"

    def kill_own_worker_once(block, block_id):
        if block_id == (1, 2) and not mark.exists():
            mark.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return block

    _, frames = slide
    keywords = FPM | {"setup": fpm_setup, "backend": backend}
    before = client.run(os.getpid).values()
    result = chunked.fpm(da.from_array(frames, (49, 96, 64)), **keywords)
    field = result.map_blocks(kill_own_worker_once, meta=result).compute()
    client.wait_for_workers(2, timeout=120)
    assert set(before) - set(client.run(os.getpid).values()) == {int(mark.read_text())}
    whole = itk.fourier_ptychography_image_filter(frames, **keywords)
    assert np.abs(field - whole).max() < 1e-5 * np.abs(whole).mean()


@pytest.mark.parametrize("name", ["fpm", "median"])
def test_memory_depends_on_the_chunk_and_not_the_slide(client, backend, name, fpm_setup, tmp_path):
    setup = fpm_setup | {"led_grid": {"size": 3, "pitch_mm": 4}}
    keywords = {
        "fpm": {"setup": setup, "tile_size": 64, "upsampling": 2, "epochs": 1},
        "median": {"radius": (1, 1, 0)},
    }[name]

    def work_on(height):
        """The size of such a slide. Zarr stores no chunk that holds only the fill value."""
        array = zarr.create_array(
            tmp_path / f"{height}",
            shape=(9, height, 768),
            chunks=(9, 384, 384),
            dtype="f8",
            fill_value=9,
        )
        result = getattr(chunked, name)(array, backend=backend, **keywords)
        assert abs(result).min().compute() > 0
        return array.nbytes

    client.run(reset_peak)
    work_on(4 * 384)
    small = max(client.run(peak_bytes).values())
    slide_bytes = work_on(20 * 384)
    assert max(client.run(peak_bytes).values()) - small < slide_bytes / 8


@pytest.mark.parametrize(("gpus", "expected"), [(0, [0, 0]), (1, [0, 0]), (4, [0, 1])])
def test_workers_take_a_gpu_each(client, gpus, expected):
    def choose():
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(_workers, "gpu_count", lambda: gpus)
            return _workers.device_index()

    choices = [client.submit(choose, workers=[w], pure=False) for w in client.nthreads()]
    assert sorted(client.gather(choices)) == expected
    assert choose() == 0
