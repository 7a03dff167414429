# SPDX-License-Identifier: Apache-2.0
"""Put what the wheel's build needs into the user's cache, once, and write where as CMake code."""

import argparse
import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import itk_source
import itk_tree

PACKAGES = [
    line
    for line in (Path(__file__).parents[1] / "packages/wheel.txt").read_text().splitlines()
    if line and not line.startswith("#")
]


def cached(name: str, recipe: object, notice: str, make: Callable[[Path], None]) -> Path:
    """The folder that `make` fills; a changed `recipe` or a run cut short has it made anew."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cuda-microscopy"
    cache.mkdir(parents=True, exist_ok=True)
    folder = cache / f"{name}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:8]}"
    with (cache / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "complete").exists():
            print(f"{notice}, once, in {folder}", flush=True)
            shutil.rmtree(folder, ignore_errors=True)
            make(folder)
            (folder / "complete").touch()
    return folder


def _install_tools(prefix: Path) -> None:
    installer = Path(__file__).parents[1] / "conda_environment.py"
    if subprocess.run([sys.executable, installer, prefix, *PACKAGES], check=False).returncode:
        raise SystemExit("Cannot install packages from conda-forge: check the network or proxy.")


def cached_tools() -> Path:
    return cached("wheel-tools", PACKAGES, "Installing the wheel's tools", _install_tools)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cmake", required=True)
    parser.add_argument("--compiler", required=True, type=Path, help="which CMake finds too")
    parser.add_argument("--output", required=True, type=Path)
    arguments = parser.parse_args()
    tools = cached_tools()

    def build_itk(folder: Path) -> None:
        itk_source.fetch(folder / "source")
        itk_tree.build(folder / "source", folder / "tree", tools, arguments.cmake)

    choices = itk_tree.SUBMODULES, itk_tree.VNL_INSTANCES, itk_tree.EDITS, itk_tree.OPTIONS
    recipe = choices, PACKAGES, itk_source.VERSION, arguments.compiler.resolve()
    itk = cached("wheel-itk", recipe, "Building ITK's core (a few minutes)", build_itk)
    arguments.output.write_text(f"set(wheel_tools [[{tools}]])\nset(wheel_itk [[{itk}]])\n")


if __name__ == "__main__":
    main()
