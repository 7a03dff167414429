# SPDX-License-Identifier: Apache-2.0
"""Time and score Fourier ptychography on a simulated recording, beside its peers."""

import argparse
import json
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

import fpm_calibration
import fpm_case
import fpm_peers
import numpy as np
import tifffile

TO_TIFFS = "--setup setup.json --upsampling 8 --amplitude a.tif --phase p.tif"


def row(name: str, seconds: float, note: str = "") -> None:
    print(f"{name:34}{seconds:9.3f} s  {note}", flush=True)


def scores(field: np.ndarray, case: Path) -> str:
    errors = fpm_case.errors(field, np.load(case / "truth.npy"))
    return "errors " + " / ".join(f"{error:.3f}" for error in errors)


def time_library(programs: Path, case: Path, pattern: str) -> dict[str, dict]:
    """Runs the C++ benchmarks, which each leave the result of their last timed run."""
    done = subprocess.run(
        [
            programs / "cuda-microscopy-benchmark",
            f"--benchmark_filter=^Fpm.*({pattern})",
            "--benchmark_format=json",
        ],
        env={**os.environ, "CUDA_MICROSCOPY_FPM_CASE": str(case)},
        stdout=subprocess.PIPE,
        check=True,
    )
    results = {}
    for result in json.loads(done.stdout)["benchmarks"]:
        if "label" in result:
            path = case / result["label"]
            field = np.fromfile(path, "complex64")
            path.unlink()
            name = result["name"].split("/iterations")[0]
            side = round(len(field) ** 0.5)
            row(name, result["real_time"], scores(field.reshape(side, side), case))
            results[name] = result
        elif "error_occurred" not in result:
            row(result["name"].split("/iterations")[0], result["real_time"])
    return results


def run_command(programs: Path, case: Path, line: str) -> tuple[float, str]:
    """The seconds that the command takes, and a note of its stages and peak memory."""
    words = f"{line} --report r.json --quiet".split()
    start, peak = time.perf_counter(), "0"
    with subprocess.Popen([programs / "cuda-microscopy", *words], cwd=case) as process:
        # Sampled, since a child's rusage starts from its parent's peak.
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak = (re.findall(r"VmHWM:\s*(\d+)", status) or [peak])[0]
            time.sleep(0.01)
    seconds = time.perf_counter() - start
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, words)
    report = json.loads((case / "r.json").read_text())
    stages = [f"{s} {report[s + '_s']:.2f} s" for s in ("read", "compute", "write")]
    memory = f"{report['pieces']} pieces, peak {int(peak) * 1024 / 1e9:.1f} GB"
    return seconds, ", ".join([*stages, memory])


def time_command(programs: Path, case: Path) -> None:
    for solver in ("quantitative", "sequential"):
        for old in case.glob("[ap].tif"):
            old.unlink()
        seconds, note = run_command(programs, case, f"fpm frames.tif --solver {solver} {TO_TIFFS}")
        amplitude, phase = (
            fpm_case.xp.asarray(tifffile.imread(case / name)) for name in ("a.tif", "p.tif")
        )
        field = amplitude * fpm_case.xp.exp(1j * phase)
        row(f"TIFF to TIFFs, {solver}", seconds, f"{scores(field, case)}, {note}")


def time_multiplexed(programs: Path, case: Path, size: int) -> None:
    """The same LEDs, dealt at random four to a frame."""
    leds = np.random.default_rng(1).permutation(fpm_case.SIDE**2)
    fpm_case.make(case / "fours", size, frame_leds=fpm_calibration.in_fours(leds))
    print("Four LEDs a frame:")
    time_library(programs, case / "fours", "GpuSequential")


def time_streaming(programs: Path, case: Path, size: int) -> None:
    """A quarter of the field, and then that repeated over ten times the area."""
    frames = tifffile.memmap(case / "frames.tif")[:, : size // 2, : size // 2]
    for side in (size // 2, round(size / 2 * 10**0.5)):
        tifffile.imwrite(
            case / "wide.tif",
            (np.pad(frame, (0, side - size // 2), "wrap") for frame in frames),
            shape=(len(frames), side, side),
            dtype=frames.dtype,
            bigtiff=True,
        )
        for old in ("a.tif", "p.tif"):
            (case / old).unlink()
        seconds, note = run_command(programs, case, f"fpm wide.tif --memory-limit 4GB {TO_TIFFS}")
        row(f"The command, side {side}, in 4 GB", seconds, note)


def time_slide_and_planes(programs: Path, case: Path) -> None:
    """With the defaults, on the middle 15 x 15 LEDs. One recording serves as all three colours."""
    setup = json.loads((case / "setup.json").read_text())
    middle = np.arange(fpm_case.SIDE**2).reshape(fpm_case.SIDE, -1)[2:-2, 2:-2].ravel()
    for key in ("exposure", "led_position_mm"):
        setup[key] = np.array(setup[key])[middle].tolist()
    (case / "middle.json").write_text(json.dumps(setup))
    tifffile.imwrite(case / "middle.tif", tifffile.memmap(case / "frames.tif")[middle])
    solve = "fpm middle.tif --setup middle.json"
    steps = [f"{solve} --amplitude {colour}.mha" for colour in "rgb"]
    steps.append("fpm-color r.mha g.mha b.mha slide.ome.tif")
    runs = [run_command(programs, case, step) for step in steps]
    row("One colour", *runs[0])
    row("Joining three", *runs[3])
    row("Three colours to a slide", sum(seconds for seconds, _ in runs))
    planes = f"{solve} --focus-range -50um,50um --planes 11"
    row("11 planes", *run_command(programs, case, f"{planes} --amplitude stack.mha"))
    line = f"{planes} --all-in-focus --amplitude sharp.mha"
    row("11 planes, all in focus", *run_command(programs, case, line))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=2048, help="the frames' side")
    parser.add_argument("--rough", action="store_true", help="add stray light")
    parser.add_argument("--only", default="Gpu", help="a pattern of benchmark names")
    parser.add_argument("--programs", type=Path, default=Path("build/bin"))
    parser.add_argument("--case", type=Path, help="a folder to keep the recording in")
    arguments = parser.parse_args()
    programs = arguments.programs.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        case = (arguments.case or Path(scratch)).resolve()
        if not (case / "setup.json").exists():
            fpm_case.make(case, arguments.size, rough=arguments.rough)
        results = time_library(programs, case, arguments.only)
        if any("Gpu" in name for name in results):
            time_command(programs, case)
            time_multiplexed(programs, case, arguments.size)
            time_slide_and_planes(programs, case)
            time_streaming(programs, case, arguments.size)
            seconds = 20 * fpm_peers.pytorch_epoch_seconds(arguments.size)
            row("PyTorch, feature domain", seconds, "one epoch, times 20")
    if ours := results.get("FpmUpdate/Cpu"):
        rate = fpm_peers.numpy_updates_per_second(int(ours["threads_used"]))
        row("NumPy, sequential", ours["updates"] / rate, "from its update rate")


if __name__ == "__main__":
    main()
