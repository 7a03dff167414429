# SPDX-License-Identifier: Apache-2.0
"""Make the installed extension self-contained: add FFTW, Highway and the licences of its parts."""

import argparse
import shutil
import subprocess
from pathlib import Path

BUNDLED = ("libfftw3", "libhwy")


def bundle_libraries(binary: Path, tools: Path, folder: Path) -> None:
    """Copy what `binary` needs under new names, as a process may hold other versions of it."""
    patchelf = tools / "bin/patchelf"
    for needed in subprocess.check_output([patchelf, "--print-needed", binary], text=True).split():
        if needed.startswith(BUNDLED):
            copy = folder / needed.replace(".so", "-cudamicroscopy.so")
            if not copy.exists():
                shutil.copy(tools / "lib" / needed, copy)
                subprocess.run([patchelf, "--set-soname", copy.name, copy], check=True)
                bundle_libraries(copy, tools, folder)
            subprocess.run([patchelf, "--replace-needed", needed, copy.name, binary], check=True)


def copy_licences(tools: Path, itk: Path, folder: Path) -> None:
    shutil.copytree(tools / "shipped-licenses", folder, dirs_exist_ok=True)
    (folder / "itk").mkdir()
    for name in ("LICENSE", "NOTICE"):
        shutil.copy(itk / name, folder / "itk")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("--extension", "--tools", "--itk", "--libraries", "--licences"):
        parser.add_argument(option, required=True, type=Path)
    arguments = parser.parse_args()
    arguments.libraries.mkdir()
    bundle_libraries(arguments.extension, arguments.tools, arguments.libraries)
    copy_licences(arguments.tools, arguments.itk, arguments.licences)
