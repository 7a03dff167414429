# SPDX-License-Identifier: Apache-2.0
"""The commands as modules of 3D Slicer."""

import json
import logging
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import ctk_cli
import nrrd
import numpy as np
import pytest
import tifffile
from command import PROGRAM, call, succeed
from jobs import ALL_JOBS, HOLOGRAM, IMAGE, JOBS, Job, for_each
from savers import tiff
from scenes import board, fpm_frames, texture, write_setup
from scipy.spatial.transform import Rotation
from slicer_host import LIBRARIES, Slicer, pixels_of, to_ras_of

TO_RAS = np.eye(4)
TO_RAS[:3, :3] = Rotation.from_euler("xyz", [20, -35, 50], degrees=True).as_matrix() * 0.004
TO_RAS[:3, 3] = [1.5, -2, 30]


@pytest.fixture
def modules(folder: Path) -> Path:
    succeed("slicer-modules 'my modules'")
    return folder / "my modules"


@pytest.fixture
def host() -> Iterator[Slicer]:
    slicer = Slicer()
    yield slicer
    slicer.close()


def module_of(modules: Path, command: str) -> Path:
    return modules / ("CudaMicroscopy" + command.title().replace("-", ""))


def run_to_the_end(host: Slicer, module: Path, values: dict[str, Any]) -> Any:
    node = host.run(module, values)
    assert node.GetStatusString() == "Completed", node.GetErrorText()
    return node


def test_every_command_that_reads_an_image_is_a_module(modules: Path) -> None:
    assert set(ctk_cli.listCLIExecutables(modules)) == {
        str(module_of(modules, job.name)) for job in ALL_JOBS
    }


@for_each(ALL_JOBS)
def test_the_xml_has_every_flag_of_the_help(
    modules: Path, job: Job, caplog: pytest.LogCaptureFixture
) -> None:
    path = module_of(modules, job.name)
    outcome = call(path, "--xml")
    assert (outcome.stdout, outcome.stderr) == (path.with_suffix(".xml").read_text(), "")

    with caplog.at_level(logging.WARNING):
        module = ctk_cli.CLIModule(str(path))
        positionals, options, returned = module.classifyParameters()
    # ctk-cli remarks on two things that Slicer itself defines.
    assert not [
        text for text in caplog.messages if not re.match("'reference'|Parameter result_", text)
    ]
    assert [parameter.index for parameter in positionals] == list(range(len(positionals)))
    assert "result_summary" in [parameter.name for parameter in returned]
    assert len({parameter.name for parameter in module.parameters()}) == len(
        list(module.parameters())
    )
    in_help = re.findall(
        r"^ +(?:-h, +)?--([a-z0-9-]+)",
        succeed(f"{job.name} --help").stdout.replace("\n" + " " * 20, ""),
        re.MULTILINE,
    )
    assert {option.name.removeprefix("no_").replace("_", "-") for option in options} == set(
        in_help
    ) - {"help", "quiet"}


@for_each(JOBS)
def test_slicer_gets_what_the_command_gives(modules: Path, host: Slicer, job: Job) -> None:
    succeed(job.line(tiff()("in", job.pixels), "out.tif"))
    path = module_of(modules, job.name)
    parameters = {
        parameter.name: parameter for parameter in ctk_cli.CLIModule(f"{path}.xml").parameters()
    }
    source, *target = (
        name for name, parameter in parameters.items() if parameter.index is not None
    )
    result = host.volume()
    values = {source: host.volume(job.pixels, TO_RAS), job.output_flag[2:] or target[0]: result}
    for flag, value in job.flags.items():
        parameter = parameters[flag.replace("-", "_")]
        unit = re.search(r"\((\w+)\)$", parameter.label)
        values[parameter.name] = value.replace(unit[1], "") if unit else value
        assert not unit or re.fullmatch("[-0-9.,]+", values[parameter.name])
    values.pop("pixel_size", None)  # the volume has it
    node = run_to_the_end(host, path, values)

    expected = tifffile.imread("out.tif")
    np.testing.assert_allclose(pixels_of(result).squeeze(), expected, atol=1e-6 * np.ptp(expected))
    assert node.GetParameterAsString("result_backend") in ("cpu", "cuda")
    if not job.name.startswith("fpm"):  # whose grid comes from the setup
        thickness = (
            len(job.pixels) if job.name == "phase-shifting" else 1
        )  # one slice for a whole set
        np.testing.assert_allclose(to_ras_of(result), TO_RAS * [1, 1, thickness, 1], atol=1e-9)


def test_fpm_takes_its_spacing_from_the_setup_and_can_turn_a_default_off(
    modules: Path, host: Slicer
) -> None:
    write_setup()
    succeed(
        f"fpm {tiff()('in', fpm_frames())} --setup setup.json --upsampling 3 --no-recover-pupil --phase out.tif"
    )
    result = host.volume()
    values = {
        "frames": host.volume(fpm_frames(), TO_RAS),
        "setup": "setup.json",
        "phase": result,
        "upsampling": "3",
        "no_recover_pupil": "true",
        "field": "field.nrrd",
    }
    node = run_to_the_end(host, module_of(modules, "fpm"), values)
    np.testing.assert_array_equal(pixels_of(result)[0], tifffile.imread("out.tif"))
    assert result.GetSpacing()[:2] == pytest.approx((0.0005, 0.0005))
    assert node.GetParameterAsString("result_summary").startswith("Reconstructed 144 x 120")
    assert nrrd.read_header("field.nrrd")["kinds"][0] == "complex"


def test_fpm_calibrate_writes_a_setup_and_returns_its_residuals(
    modules: Path, host: Slicer
) -> None:
    write_setup(led_position_mm=(board() + np.array([1, 0])).tolist())
    values = {
        "frames": host.volume(fpm_frames(), TO_RAS),
        "setup": "setup.json",
        "output": "found.json",
    }
    node = run_to_the_end(host, module_of(modules, "fpm-calibrate"), values)

    found = json.loads(Path("found.json").read_text())
    np.testing.assert_allclose(found["led_position_mm"], board(), atol=0.4)
    before, after = (
        float(node.GetParameterAsString(f"result_residual_{when}")) for when in ("before", "after")
    )
    assert 0 < after < before


def test_fpm_color_joins_three_volumes_into_a_colour_one(modules: Path, host: Slicer) -> None:
    channels = {"red": IMAGE, "green": IMAGE // 2 + 100, "blue": IMAGE // 4 + 20}
    sources = " ".join(tiff()(name, pixels) for name, pixels in channels.items())
    succeed(f"fpm-color {sources} out.tif")
    module = module_of(modules, "fpm-color")
    assert ElementTree.parse(f"{module}.xml").findtext(".//image[@type='vector']/name") == "output"
    result = host.scene.AddNewNodeByClass("vtkMRMLVectorVolumeNode")
    values = {name: host.volume(pixels, TO_RAS) for name, pixels in channels.items()}
    run_to_the_end(host, module, {**values, "output": result})

    np.testing.assert_array_equal(pixels_of(result)[0], tifffile.imread("out.tif"))
    np.testing.assert_allclose(to_ras_of(result), TO_RAS, atol=1e-9)


def test_autofocus_returns_the_distance_of_an_amplitude_and_a_phase(
    modules: Path, host: Slicer
) -> None:
    frequency = np.fft.fftfreq(128, 0.004)
    axial = np.sqrt(532e-6**-2 - frequency[:, None] ** 2 - frequency**2)
    sharp = 1 - 0.8 * (texture((128, 128), 0.1) > 0.7)
    field = np.fft.ifft2(np.fft.fft2(sharp) * np.exp(-2j * np.pi * 0.8 * axial))
    values = {
        "input": host.volume(np.abs(field), TO_RAS),
        "input_phase": host.volume(np.angle(field), TO_RAS),
        "wavelength": "532",
        "range": "0.2,1500um",
        "report": "r.json",
    }
    node = run_to_the_end(host, module_of(modules, "autofocus"), values)
    assert float(node.GetParameterAsString("result_distance_mm")) == pytest.approx(0.8, abs=0.02)
    assert (
        float(node.GetParameterAsString("result_confidence"))
        == json.loads(Path("r.json").read_text())["confidence"]
    )


def test_demodulation_takes_a_background_and_returns_the_carrier(
    modules: Path, host: Slicer
) -> None:
    result = host.volume()
    values = {
        "input": host.volume(HOLOGRAM, TO_RAS),
        "background": host.volume(HOLOGRAM, TO_RAS),
        "amplitude": result,
    }
    node = run_to_the_end(host, module_of(modules, "demodulate"), values)
    carrier = node.GetParameterAsString("result_carrier_cycles_per_pixel").split(",")
    assert [float(part) for part in carrier] == pytest.approx([-0.25, -0.2], abs=0.01)
    assert np.median(pixels_of(result)) == pytest.approx(1, abs=0.01)


def test_slicer_shows_an_error(modules: Path, host: Slicer) -> None:
    node = host.run(
        module_of(modules, "propagate"),
        {"input": host.volume(IMAGE, TO_RAS), "distance": "1", "phase": host.volume()},
    )
    assert node.GetStatusString() == "Completed with errors"
    assert "--wavelength is missing" in node.GetErrorText()


def test_progress_rises_between_a_start_and_an_end_and_text_stays_text(modules: Path) -> None:
    write_setup()
    markup = "<filter-progress>7<&"
    Path("frames").mkdir()
    for index, frame in enumerate(fpm_frames()):
        tiff()(f"frames/{markup}{index}", frame)
    tiff()("frames/dark 1", IMAGE)
    words = "--setup setup.json --phase p.nrrd --returnparameterfile r.params frames"
    outcome = call(module_of(modules, "fpm"), *words.split())
    assert outcome.returncode == 0, outcome.stderr
    log = ElementTree.fromstring(f"<log>{outcome.stdout}</log>")
    assert (log[0].tag, log[-1].tag) == ("filter-start", "filter-end")
    fractions = [float(element.text or "") for element in log.findall("filter-progress")]
    assert len(fractions) > 3
    assert fractions == sorted(fractions)
    assert 0.9 < fractions[-1] <= 1
    assert markup in "".join(log.itertext())
    assert markup in Path("r.params").read_text()


def test_slicers_libraries_stay_out(modules: Path) -> None:
    """Slicer's own ITK is on the path that a module inherits, and so here is a broken copy of each library."""
    Path("decoys").mkdir()
    linked = subprocess.run(["ldd", PROGRAM], capture_output=True, text=True, check=True).stdout
    names = re.findall(r"(lib(?:ITK|itk|tiff|hdf5|stdc)\S*) =>", linked)
    assert names
    for name in names:
        Path("decoys", name).write_text("not a library")
    paths = f"{Path('decoys').resolve()}:{LIBRARIES / 'third_party.libs'}"
    nrrd.write("in.nrrd", IMAGE.T)
    environment = {**os.environ, "LD_LIBRARY_PATH": paths, "ITK_AUTOLOAD_PATH": str(LIBRARIES)}
    outcome = call(module_of(modules, "fftshift"), "in.nrrd", "out.nrrd", env=environment)
    assert (outcome.returncode, outcome.stderr) == (0, "")
    np.testing.assert_array_equal(nrrd.read("out.nrrd")[0].T, np.fft.fftshift(IMAGE))


def test_the_program_may_be_anywhere(folder: Path) -> None:
    program = shutil.copy(PROGRAM, folder / 'a $name\'s "program"')
    subprocess.run([program, "slicer-modules", "modules", "--quiet"], check=True)
    assert call(module_of(folder / "modules", "median"), "--xml").stdout.startswith("<?xml")


def test_modules_beside_the_programs_bin_move_with_it(folder: Path) -> None:
    (folder / "here/bin").mkdir(parents=True)
    program = shutil.copy(PROGRAM, folder / "here/bin")
    subprocess.run([program, "slicer-modules", "here/slicer/", "--quiet"], check=True)
    moved = (folder / "here").rename(folder / "a $name's place")
    assert call(module_of(moved / "slicer", "median"), "--xml").stdout.startswith("<?xml")
