# SPDX-License-Identifier: Apache-2.0
"""Build the command and its Slicer modules into an archive that runs from any folder.

The compilers and the linker's flags come from the environment, as for any CMake project. ITK is
compiled here and linked in, since conda-forge's needs a newer C++ library than old systems have.
"""

import argparse
import os
import platform
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import bundle
import itk_source
import itk_tree
import prepare

PROJECT = Path(__file__).parents[2]
FORMATS = [
    *("BMP", "BioRad", "Bruker", "GDCM", "GE", "GIPL", "HDF5", "JPEG", "JPEG2000", "LSM", "MINC"),
    *("MRC", "Meta", "NIFTI", "NRRD", "PNG", "Stimulate", "TIFF", "VTK"),
]
ITK_OPTIONS = itk_tree.CORE_OPTIONS | {
    **{f"Module_ITKIO{name}": "ON" for name in FORMATS},
    **{f"ITK_USE_SYSTEM_{name}": "ON" for name in ("HDF5", "JPEG", "TIFF", "ZLIB")},
}
# ITK's HDF5 format has metadata of every integer type.
VNL_INSTANCES = (
    itk_tree.VNL_INSTANCES + r"|^vnl_(c_vector|vector|matrix)\+[su]?(char|short|int|(long)+)-"
)


def cached_itk(tools: Path) -> Path:
    def build(folder: Path) -> None:
        itk_source.fetch(folder / "source")
        itk_tree.narrow_vnl(folder / "source", VNL_INSTANCES)
        options = ITK_OPTIONS | {"CMAKE_PREFIX_PATH": tools}
        itk_tree.install(folder / "source", folder / "tree", folder / "installed", options)

    recipe = ITK_OPTIONS, VNL_INSTANCES, tools, itk_source.VERSION, os.environ.get("CXX")
    return prepare.cached("archive-itk", recipe, "Building ITK's file formats", build)


def read_cache(tree: Path) -> dict[str, str]:
    return dict(re.findall(r"^(\w+):\w+=(.*)", (tree / "CMakeCache.txt").read_text(), re.MULTILINE))


def assemble(tree: Path, tools: Path, itk: Path, compiler: Path, folder: Path) -> None:
    program, licences = folder / "bin/cuda-microscopy", folder / "licenses"
    program.parent.mkdir(parents=True)
    cache = read_cache(tree)
    subprocess.run([cache["CMAKE_STRIP"], "-o", program, tree / "bin" / program.name], check=True)
    bundle.bundle(program, tools, folder / "lib", licences)
    bundle.copy_itk_licences(itk, licences)
    shutil.copytree(compiler / "licenses/cli11", licences / "cli11")
    for source in (Path(cache[f"CudaMicroscopy_{name}_DIR"]) for name in ("POCKETFFT", "HIGHWAY")):
        bundle.copy_source_licences(source, licences / source.name)
    if cache["CudaMicroscopy_USE_CUDA"] == "ON":
        # With cuFFT, the GPU needs nothing but NVIDIA's driver.
        cuda = Path(cache["CMAKE_CUDA_COMPILER"]).parents[1]
        shutil.copy(next(cuda.glob("lib/libcufft.so.[0-9][0-9]")), folder / "lib")
        shutil.copytree(cuda / "licenses/libcufft", licences / "cuda")

    shutil.copytree(PROJECT / "docs", folder / "docs")
    for file in ("README.md", "LICENSE"):
        shutil.copy(PROJECT / file, folder)
    subprocess.run([program, "slicer-modules", folder / "slicer", "--quiet"], check=True, env={})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", required=True, type=Path, help="its prefix, with CLI11")
    parser.add_argument("--tree", required=True, type=Path, help="where to build")
    parser.add_argument("--output", required=True, type=Path, help="the archive's folder")
    parser.add_argument("-D", action="append", default=[], help="an option for CMake")
    arguments = parser.parse_args()
    tools = prepare.cached_tools()
    itk = cached_itk(tools)
    options = {
        "CMAKE_PREFIX_PATH": f"{itk}/installed;{tools};{arguments.compiler}",
        "CMAKE_DISABLE_FIND_PACKAGE_hwy": "ON",
        **dict(option.split("=", 1) for option in arguments.D),
    }
    (arguments.tree / "CMakeCache.txt").unlink(missing_ok=True)
    itk_tree.configure("cmake", PROJECT, arguments.tree, options)
    subprocess.run(["cmake", "--build", arguments.tree, "--target", "cuda-microscopy"], check=True)

    version = read_cache(arguments.tree)["CMAKE_PROJECT_VERSION"]
    name = f"cuda-microscopy-{version}-linux-{platform.machine()}"
    with tempfile.TemporaryDirectory(dir=arguments.tree) as staging:
        assemble(arguments.tree, tools, itk, arguments.compiler, Path(staging, name))
        archive = arguments.output / f"{name}.tar.gz"
        tar = ["tar", "--owner=0", "--group=0", "-czf", archive, "-C", staging, name]
        subprocess.run(tar, check=True)
    print(f"Made {archive}")


if __name__ == "__main__":
    main()
