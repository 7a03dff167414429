# SPDX-License-Identifier: Apache-2.0
"""Files and accidents that one command is enough to try."""

import os
import signal
import subprocess
import time
from pathlib import Path

import nrrd
import numpy as np
import pytest
import tifffile
from command import PROGRAM, files, refuse, succeed
from jobs import CUBE, IMAGE
from PIL import Image
from savers import FOR_ANY_PIXELS, FOR_ONE_PLANE_OF_BYTES, meta, rgb, tiff
from scenes import Array, fpm_frames, write_setup


def read_by_the_command(source: str) -> Array:
    succeed(f"median {source} copy.tif --radius 0")
    return tifffile.imread("copy.tif")


@pytest.mark.parametrize("way", FOR_ANY_PIXELS | FOR_ONE_PLANE_OF_BYTES)
def test_a_truncated_file_is_refused(way: str) -> None:
    source = (FOR_ANY_PIXELS | FOR_ONE_PLANE_OF_BYTES)[way]("in", IMAGE)
    data = next(Path().glob("*.raw"), Path(source))
    os.truncate(data, data.stat().st_size * 2 // 3)
    refuse(f"median {source} out.tif", 1, source, "damaged")


@pytest.mark.parametrize("suffix", [".tif", ".png"])
def test_a_mask_of_one_bit_a_pixel(suffix: str) -> None:
    mask = IMAGE[:, :53] > 128
    Image.fromarray(mask).save("in" + suffix, compression="group4")
    np.testing.assert_array_equal(read_by_the_command("in" + suffix) > 0, mask)


@pytest.mark.parametrize("bits", [4, 12])
def test_packed_tiff(bits: int) -> None:
    pixels = np.random.default_rng(0).integers(0, 2**bits, (5, 7), dtype=np.uint16)
    each_bit = (pixels[..., None] >> np.arange(bits)[::-1]) & 1
    rows = np.packbits(each_bit.reshape(5, -1).astype(np.uint8), axis=1)
    tifffile.imwrite("in.tif", rows, rowsperstrip=2)
    with tifffile.TiffFile("in.tif", mode="r+") as file:
        file.pages.first.tags["ImageWidth"].overwrite(7)
        file.pages.first.tags["BitsPerSample"].overwrite(bits)
    np.testing.assert_array_equal(read_by_the_command("in.tif"), pixels)


def test_jpeg_in_tiff() -> None:
    Image.fromarray(rgb(IMAGE)).convert("YCbCr").save("in.tif", compression="jpeg", quality=100)
    assert np.abs(read_by_the_command("in.tif") - rgb(IMAGE).astype(int)).max() <= 3


def test_imagej_stacks_that_pages_do_not_describe() -> None:
    tifffile.imwrite("one page.tif", CUBE, imagej=True, truncate=True)
    refuse("median 'one page.tif' out.tif", 1, "6 images", "BigTIFF")
    tifffile.imwrite("in.tif", CUBE.reshape(3, 2, 48, 60), imagej=True, metadata={"axes": "ZCYX"})
    assert "hyperstack" in succeed("median in.tif out.tif").stderr
    tifffile.imwrite("in.tif", CUBE, imagej=True, metadata={"axes": "ZYX"})
    assert succeed("median in.tif out.tif").stderr == ""


def spacing_read_by_the_command(source: str) -> Array:
    assert succeed(f"median {source} out.nrrd").stderr == ""
    return np.diag(nrrd.read_header("out.nrrd")["space directions"])


def test_imagej_gives_the_spacing_of_slices() -> None:
    metadata = {"axes": "ZYX", "unit": "um", "spacing": 3}
    tifffile.imwrite("in.tif", CUBE, imagej=True, resolution=(2, 4), metadata=metadata)
    np.testing.assert_allclose(spacing_read_by_the_command("in.tif"), [0.0005, 0.00025, 0.003])


def test_ome_tiff_gives_its_spacing_and_warns_of_mixed_axes() -> None:
    sizes = {
        "PhysicalSizeX": 0.5,
        "PhysicalSizeY": 250,
        "PhysicalSizeYUnit": "nm",
        "PhysicalSizeZ": 3,
        "PhysicalSizeZUnit": "µm",
    }
    tifffile.imwrite("in.ome.tif", CUBE, metadata={"axes": "ZYX", "Name": "a < b", **sizes})
    np.testing.assert_allclose(spacing_read_by_the_command("in.ome.tif"), [0.0005, 0.00025, 0.003])
    tifffile.imwrite("in.ome.tif", CUBE.reshape(3, 2, 48, 60), metadata={"axes": "ZCYX"})
    assert "split it first" in succeed("median in.ome.tif out.tif").stderr
    Path("in.ome.tif").write_bytes(Path("in.ome.tif").read_bytes().replace(b"</Pix", b"</Pax"))
    assert "damaged" in succeed("median in.ome.tif out.tif").stderr


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_table_of_shifts(line_end: str) -> None:
    tiff()("in", CUBE)
    shifts = np.arange(12).reshape(6, 2) - 5
    np.savetxt("shifts.csv", shifts, '%g,"%g"', header="x, y", newline=line_end)
    succeed("fourier-shift in.tif out.tif --slice-shifts shifts.csv")
    expected = [np.roll(plane, xy, (1, 0)) for plane, xy in zip(CUBE, shifts, strict=True)]
    np.testing.assert_allclose(tifffile.imread("out.tif"), expected, atol=1e-3)
    np.savetxt("shifts.csv", shifts.T, delimiter=",", newline=line_end)
    refuse("fourier-shift in.tif out.tif --slice-shifts shifts.csv", 1, "transpose it")


def test_a_size_past_the_format_is_refused_before_the_work() -> None:
    tifffile.imwrite("in.tif", np.zeros((2, 40000), np.uint8))
    refuse("median in.tif out.nii", 1, "out.nii", "32767")


def test_the_data_file_of_another_image_is_not_replaced() -> None:
    meta(".mhd")("a", IMAGE)
    refuse("median a.mhd a.nhdr", 2, "a.raw")
    refuse("demodulate a.mhd --amplitude b.mhd --phase b.nhdr", 2, "b.raw")


def test_a_setup_from_windows() -> None:
    tiff()("in", fpm_frames())
    write_setup()
    text = Path("setup.json").read_text()
    Path("notepad.json").write_text(text, "utf-8-sig", newline="\r\n")
    Path("powershell.json").write_text(text, "utf-16")
    succeed("fpm in.tif --setup setup.json --phase a.tif")
    succeed("fpm in.tif --setup notepad.json --phase b.tif")
    assert Path("a.tif").read_bytes() == Path("b.tif").read_bytes()
    refuse("fpm in.tif --setup powershell.json --phase c.tif", 1, "UTF-8")


def interrupt(arguments: str, signals: list[int]) -> None:
    Path("out.tif").write_text("an earlier result")
    Path("r.json").write_text("{}")
    before = files()
    # A signal that pytest ignores, as under nohup, would be ignored by the command too.
    words = ["env", "--default-signal", str(PROGRAM), *arguments.split(), "--report", "r.json"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        while not list(Path().glob(".cuda-microscopy-*")):
            assert process.poll() is None
            time.sleep(0.01)
        for number in signals:
            time.sleep(0.2)
            process.send_signal(number)
        try:
            assert "stopped" in process.communicate(timeout=20)[1]
        finally:
            process.kill()
    assert process.returncode == 1
    assert files() == before


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_during_the_work_leaves_nothing(number: int) -> None:
    tiff()("in", fpm_frames())
    write_setup()
    interrupt(
        "fpm in.tif --setup setup.json --phase out.tif --epochs 10000 --tile-size 16 --solver feature-domain",
        [number],
    )


@pytest.mark.parametrize("presses", [1, 2])
def test_ctrl_c_ends_a_read_that_never_returns(presses: int) -> None:
    tiff()("in", CUBE)
    os.mkfifo("stalled")
    interrupt(
        "subtract-continuum in.tif out.tif --wavelengths-file stalled", [signal.SIGINT] * presses
    )


def test_a_truncated_jpeg_is_refused_though_its_thumbnail_is_whole() -> None:
    Image.fromarray(IMAGE).save("in.jpg", exif=b"Exif\0\0\xff\xd8\xff\xda\xff\xd9", quality=100)
    with open("in.jpg", "ab") as file:
        file.write(bytes(10))
    assert np.abs(read_by_the_command("in.jpg") - IMAGE.astype(int)).max() <= 3
    os.truncate("in.jpg", Path("in.jpg").stat().st_size * 2 // 3)
    refuse("median in.jpg out.tif", 1, "truncated")


@pytest.mark.parametrize("way", ["nii", "big-endian-nii-gz", "nrrd", "compressed-mha"])
def test_a_name_in_capitals(way: str) -> None:
    source = FOR_ANY_PIXELS[way]("in", IMAGE)
    os.rename(source, source.upper())
    np.testing.assert_array_equal(read_by_the_command(source.upper()), IMAGE)


def test_a_pattern_that_the_shell_expanded() -> None:
    refuse("fpm 1.tif 2.tif 3.tif --phase p.tif", 2, "pattern in quotes")


def test_slips_of_typing_are_named() -> None:
    tiff()("in", IMAGE)
    start = "propagate in.tif --amplitude a.tif --distance 1mm"
    refuse(f"{start} --wavelenght=532nm", 2, "no flag --wavelenght; the nearest is --wavelength.")
    refuse(f"{start} --wavelength 532nm --pixel-size 6,5um", 2, "use a point for decimals")


def test_likely_mistakes_get_a_warning() -> None:
    tiff()("amplitude", IMAGE)
    tiff()("phase", IMAGE.astype(np.float32) - 100)
    colour = "fpm-color amplitude.tif amplitude.tif {} out.png"
    assert succeed(colour.format("amplitude.tif")).stderr == ""
    assert "not a phase" in succeed(colour.format("phase.tif")).stderr
    write_setup()
    simulate = "fpm-simulate amplitude.tif out.tif --setup setup.json --upsampling 3"
    assert "--photons" in succeed(f"{simulate} --pixel-type uint16").stderr
    assert "--photons" not in succeed(simulate).stderr
