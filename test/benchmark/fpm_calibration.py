# SPDX-License-Identifier: Apache-2.0
"""Score calibration and multiplexed frames against the plain recording of the same specimen."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import fpm_case
import numpy as np
import tifffile
from numpy.typing import NDArray


def run(program: Path, case: Path, *flags: str) -> tuple[NDArray[np.float64], float]:
    """The errors of a reconstruction, and the seconds that its calibration took."""
    words = "fpm frames.tif --setup setup.json --amplitude a.tif --phase p.tif --report r.json"
    subprocess.run([program, *words.split(), "--quiet", *flags], cwd=case, check=True)
    field = tifffile.imread(case / "a.tif") * np.exp(1j * tifffile.imread(case / "p.tif"))
    errors = np.array(fpm_case.errors(field, np.load(case / "truth.npy")))
    return errors, json.loads((case / "r.json").read_text()).get("calibrate_s", 0)


def row(name: str, errors: NDArray[np.float64], plain: NDArray[np.float64], note: str = "") -> None:
    ratios = " / ".join(f"{ratio:.2f}" for ratio in errors / plain)
    print(f"{name:36}{' / '.join(f'{e:.3f}' for e in errors)}   {ratios}   {note}", flush=True)


def in_fours(leds: NDArray[np.int64]) -> list[list[int]]:
    return [leds[first : first + 4].tolist() for first in range(0, len(leds), 4)]


def patterns(seed: int) -> dict[str, list[list[int]]]:
    leds = np.random.default_rng(seed).permutation(fpm_case.SIDE**2)
    bright = (abs(np.array(np.divmod(leds, fpm_case.SIDE)) - fpm_case.SIDE // 2) <= 1).all(0)
    return {
        "at random": in_fours(leds),
        "bright apart from dark": in_fours(leds[bright]) + in_fours(leds[~bright]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--program", type=Path, default=Path("build/bin/cuda-microscopy"))
    arguments = parser.parse_args()
    program = arguments.program.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        case = Path(scratch)
        for seed in range(1, arguments.seeds + 1):
            fpm_case.make(case, 256, seed)
            plain, _ = run(program, case)
            row(f"Seed {seed}", plain, plain)
            row("  calibrated though right", run(program, case, "--calibrate")[0], plain)
            fpm_case.make(case, 256, seed, misaligned=True)
            row("  misaligned", run(program, case)[0], plain)
            errors, seconds = run(program, case, "--calibrate")
            row("  misaligned and calibrated", errors, plain, f"{seconds:.1f} s")
            for name, frame_leds in patterns(seed).items():
                fpm_case.make(case, 256, seed, frame_leds=frame_leds)
                row(f"  four LEDs, {name}", run(program, case)[0], plain)


if __name__ == "__main__":
    main()
