# SPDX-License-Identifier: Apache-2.0
"""Make the installed extension self-contained: add the libraries it needs, and their licences."""

import argparse
import json
import shutil
import subprocess
from pathlib import Path

# A process can hold only one copy of each, so they are the system's.
RUNTIMES = ("libgcc_s", "libstdc++")
HEADER_ONLY = ["nlohmann_json"]
ITK_LICENCES = {
    "LICENSE": "itk",
    "NOTICE": "itk",
    "Modules/ThirdParty/MetaIO/src/MetaIO/License.txt": "itk/metaio",
    "Modules/ThirdParty/NIFTI/src/nifti/LICENSE": "itk/nifti",
    "Modules/ThirdParty/NrrdIO/src/NrrdIO/000-README.txt": "itk/nrrdio",
}


def bundle_libraries(binary: Path, tools: Path, folder: Path) -> set[str]:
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
                copied |= {f"lib/{needed}"} | bundle_libraries(copy, tools, folder)
            subprocess.run([patchelf, "--replace-needed", needed, copy.name, binary], check=True)
    return copied


def copy_licences(libraries: set[str], tools: Path, itk: Path, folder: Path) -> None:
    records = [json.loads(path.read_text()) for path in tools.glob("conda-meta/*.json")]
    packages = [record["name"] for record in records if libraries.intersection(record["files"])]
    for package in packages + HEADER_ONLY:
        shutil.copytree(tools / "licenses" / package, folder / package)
    for file, place in ITK_LICENCES.items():
        (folder / place).mkdir(exist_ok=True)
        shutil.copy(itk / file, folder / place)


def copy_source_licences(sources: list[Path], folder: Path) -> None:
    for licence in (file for source in sources for file in source.glob("LICENSE*")):
        (folder / licence.parent.name).mkdir(exist_ok=True)
        shutil.copy(licence, folder / licence.parent.name)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("--extension", "--tools", "--itk", "--libraries", "--licences"):
        parser.add_argument(option, required=True, type=Path)
    parser.add_argument("--sources", nargs="*", type=Path, help="folders that were compiled in")
    arguments = parser.parse_args()
    arguments.libraries.mkdir()
    bundled = bundle_libraries(arguments.extension, arguments.tools, arguments.libraries)
    copy_licences(bundled, arguments.tools, arguments.itk, arguments.licences)
    copy_source_licences(arguments.sources, arguments.licences)
