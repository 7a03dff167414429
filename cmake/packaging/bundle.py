# SPDX-License-Identifier: Apache-2.0
"""Make an installed binary self-contained: add the libraries it needs, and their licences."""

import argparse
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

# A process can hold only one copy of each, so they are the system's.
RUNTIMES = ("libgcc_s", "libstdc++")
HEADER_ONLY = ["nlohmann_json"]
LICENCE = re.compile(r"licen[cs]e|copying|copyright|notice|000-readme", re.IGNORECASE)


def _copy_libraries(binary: Path, tools: Path, folder: Path) -> set[str]:
    """Copy what `binary` needs under new names, as a process may hold other versions of it.

    Returns the paths, within `tools`, of those that were not there yet.
    """
    patchelf, copied = tools / "bin/patchelf", set()
    for needed in subprocess.check_output([patchelf, "--print-needed", binary], text=True).split():
        if (tools / "lib" / needed).exists() and not needed.startswith(RUNTIMES):
            copy = folder / needed.replace(".so", "-cudamicroscopy.so")
            if not copy.exists():
                shutil.copy(tools / "lib" / needed, copy)
                subprocess.run([patchelf, "--set-soname", copy.name, copy], check=True)
                copied |= {f"lib/{needed}"} | _copy_libraries(copy, tools, folder)
            subprocess.run([patchelf, "--replace-needed", needed, copy.name, binary], check=True)
    return copied


def bundle(binary: Path, tools: Path, libraries: Path, licences: Path) -> None:
    """Give `binary` its libraries from the conda prefix `tools`, and keep their licences."""
    libraries.mkdir()
    copied = _copy_libraries(binary, tools, libraries)
    # The older kind of path, which LD_LIBRARY_PATH does not override.
    path = f"$ORIGIN/{os.path.relpath(libraries, binary.parent)}"
    subprocess.run(
        [tools / "bin/patchelf", "--force-rpath", "--set-rpath", path, binary], check=True
    )
    records = [json.loads(path.read_text()) for path in tools.glob("conda-meta/*.json")]
    packages = [record["name"] for record in records if copied.intersection(record["files"])]
    for package in packages + HEADER_ONLY:
        shutil.copytree(tools / "licenses" / package, licences / package)


def copy_source_licences(source: Path, folder: Path, pattern: str = "*") -> None:
    for file in source.glob(pattern):
        if file.is_file() and LICENCE.match(file.name):
            place = folder / file.relative_to(source)
            place.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, place)


def copy_itk_licences(itk: Path, folder: Path) -> None:
    """Those of ITK, and of the libraries inside its `source` that its `tree` has."""
    copy_source_licences(itk / "source", folder / "itk")
    for library in (itk / "tree/Modules/ThirdParty").iterdir():
        source = itk / "source/Modules/ThirdParty" / library.name / "src"
        copy_source_licences(source, folder / "itk" / library.name, "**/*")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("--binary", "--tools", "--itk", "--libraries", "--licences"):
        parser.add_argument(option, required=True, type=Path)
    parser.add_argument("--sources", nargs="*", type=Path, help="folders that were compiled in")
    arguments = parser.parse_args()
    bundle(arguments.binary, arguments.tools, arguments.libraries, arguments.licences)
    copy_itk_licences(arguments.itk, arguments.licences)
    for source in arguments.sources:
        copy_source_licences(source, arguments.licences / source.name)
