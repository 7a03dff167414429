# SPDX-License-Identifier: Apache-2.0
"""The installed wheel, each time in an interpreter of its own."""

import subprocess
import sys
from importlib import metadata
from pathlib import Path

import itk
import pytest


def run(code):
    return subprocess.check_output([sys.executable, "-I", "-c", code], text=True)


def libraries_after(code):
    maps = run(f"{code}\nprint(open('/proc/self/maps').read())")
    return {Path(line.split(maxsplit=5)[5]) for line in maps.splitlines() if ".so" in line}


def test_importing_itk_loads_nothing_of_ours():
    assert not [path for path in libraries_after("import itk") if "microscopy" in path.name.lower()]


def test_libraries_and_itk_come_from_the_wheel():
    site = Path(itk.__file__).parents[1].resolve()
    libraries = libraries_after("import itk; itk.FourierPtychographySetup")
    names = ("libcfitsio", "libhdf5", "libmatio", "libtiff")
    bundled = [path for path in libraries if path.name.startswith(names)]
    assert {path.name.split("-")[0] for path in bundled} >= {"libcfitsio", "libhdf5", "libtiff"}
    assert {path.parent for path in bundled} == {site / "itk_cudamicroscopy.libs"}
    assert not [path for path in libraries if path.name.lower().startswith("libitk")]
    assert not [path for path in libraries if "/wheel-tools-" in str(path)]


def test_the_extension_needs_no_cuda_library():
    extension = Path(itk.__file__).with_name("_CudaMicroscopyPython.abi3.so")
    needed = subprocess.check_output(["ldd", extension], text=True)
    names = [line.split()[0] for line in needed.splitlines()]
    assert "libc.so.6" in names
    assert not [name for name in names if name.startswith(("libcuda", "libcufft"))]


@pytest.mark.parametrize(
    "first", ["import itk_cudamicroscopy", "import itk; itk.fourier_ptychography_image_filter"]
)
def test_either_way_in_gives_complex_arrays_and_filters(first):
    output = run(
        f"import warnings; warnings.simplefilter('error', UserWarning)\n{first}\n"
        "import itk, numpy\n"
        "image = itk.image_from_array(numpy.ones((2, 2), 'complex64'))\n"
        "print(itk.FourierPtychographySimulationImageFilter.New(image).GetNameOfClass())"
    )
    assert output == "FourierPtychographySimulationImageFilter\n"


@pytest.mark.parametrize("error", ["pathfinder.DynamicLibNotFoundError", "OSError"])
def test_the_cpu_works_when_cufft_cannot_be_loaded(error, fpm_setup):
    output = run(
        "from unittest import mock\nfrom cuda import pathfinder\nimport itk, numpy\n"
        f"pathfinder.load_nvidia_dynamic_lib = load = mock.Mock(side_effect={error})\n"
        "frames = itk.fourier_ptychography_simulation_image_filter(\n"
        f"    numpy.ones((64, 64), complex), setup={fpm_setup}, upsampling=4, backend='cpu')\n"
        "print(load.call_count, frames.shape)"
    )
    assert output == "1 (49, 16, 16)\n"


def test_our_filters_leave_the_threader_of_stock_ones_alone():
    ours = "itk.FourierPtychographyImageFilter.values()[0].New()"
    stock = "print(itk.ExtractImageFilter.values()[0].New().GetMultiThreader().GetNameOfClass())"
    assert run(f"import itk; {ours}; {stock}") == run(f"import itk; {stock}; {ours}")


def test_metadata_gives_the_version_and_the_licences():
    wheel = metadata.distribution("itk-cudamicroscopy")
    assert wheel.version == itk.CudaMicroscopyRuntime.GetVersion()
    assert " GPL" not in wheel.metadata["License-Expression"]
    assert not [file for file in wheel.files if "fftw" in str(file)]
    assert "Max-Planck-Society" in wheel.read_text("licenses/pocketfft/LICENSE.md")
    assert "The HDF Group" in wheel.read_text("licenses/hdf5/COPYING")


def test_a_type_checker_knows_the_keywords(tmp_path):
    code = "from itk_cudamicroscopy import device\ndevice.nlmeans(0, sigma='9', coil=2, coils=2)"
    mypy = [sys.executable, "-m", "mypy", "--cache-dir=/dev/null", "-c", code]
    report = subprocess.run(mypy, capture_output=True, text=True, cwd=tmp_path, check=False).stdout
    assert 'Unexpected keyword argument "coil"' in report
    assert 'Argument "sigma" to "nlmeans" has incompatible type' in report
    assert "Found 2 errors" in report
