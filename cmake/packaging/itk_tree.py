# SPDX-License-Identifier: Apache-2.0
"""Build the least of ITK that a wrapped module needs.

That is a static ITKCommon, the file formats that src/io names, and the SWIG interfaces of the classes
that our own derive from or mention. None of ITK's extensions is compiled: at run time they come from
the `itk` wheel, as do its other file formats.
"""

import re
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

PIXELS = "(UC|US|SS|F|D|CF|CD)"
IMAGE = f"I{PIXELS}[23]"

# The submodules of ITKCommon's wrapping that are kept, each with the template instances that are
# kept. Names are ITK's own, so they resolve to the classes of the `itk` wheel.
SUBMODULES = {
    "itkFixedArray": "(B|UI|F|D)[23]",
    "itkVector": "(F|D)[23]",
    "itkPoint": "(F|D)[23]",
    "ITKCommonBase": ".*",
    "itkSize": "[23]",
    "itkOffset": "[23]",
    "itkIndex": "[23]",
    "itkContinuousIndex": "D[23]",
    "itkImageRegion": "[23]",
    "itkImage": f"({PIXELS}?[23]|RGBUC2)",
    "itkImageSourceCommon": ".*",
    "itkImageSource": f"({IMAGE}|IRGBUC2)",
    "itkImageToImageFilterCommon": ".*",
    "itkImageToImageFilterA": IMAGE * 2,
    "itkImageToImageFilterB": IMAGE * 2,
}

# The instances of VNL's templates that image geometry, NIfTI and ITKCommon itself use.
VNL_INSTANCES = (
    r"\+(double|alltypes)|_(vector|matrix)\+(char|int|long|float)-|_c_vector\+schar-"
    r"|_(determinant|fortran_copy|matlab_print|matrix_inverse|qr|svd|vector_fixed)\+float[-.]"
)

# Edits to the source, as (file, old text, new text).
EDITS = [
    # The copies of ITK in a process share their choice of threader, and that of PyPI's is TBB.
    # Ours only supplies a thread count, which the platform's threader takes from the same place.
    (
        "Modules/Core/Common/src/itkMultiThreaderBase.cxx",
        'itkGenericExceptionMacro("ITK has been built without TBB support!");',
        "return PlatformMultiThreader::New();",
    ),
    # This one class would bring in ITKMesh and the modules under it.
    (
        "Modules/Core/Common/wrapping/ITKCommonBase.wrap",
        'itk_wrap_simple_class("itk::MeshRegion")',
        "",
    ),
]

# The modules whose classes or functions src/io calls by name.
FORMATS = ["ITKIOBMP", "ITKIOJPEG", "ITKIOMeta", "ITKIONIFTI", "ITKNrrdIO"]

CORE_OPTIONS = {
    "BUILD_TESTING": "OFF",
    "BUILD_SHARED_LIBS": "OFF",
    "CMAKE_BUILD_TYPE": "Release",
    # No pixel loop of ours runs in these libraries, so compile time matters more than speed.
    "CMAKE_C_FLAGS_RELEASE": "-O1 -DNDEBUG",
    "CMAKE_CXX_FLAGS_RELEASE": "-O1 -DNDEBUG",
    "ITK_BUILD_DEFAULT_MODULES": "OFF",
    "ITKGroup_Core": "OFF",
    "Module_ITKCommon": "ON",
}

OPTIONS = CORE_OPTIONS | {
    **{f"Module_{module}": "ON" for module in FORMATS},
    "ITK_USE_SYSTEM_JPEG": "ON",
    "ITK_USE_SYSTEM_ZLIB": "ON",
    "ITK_WRAP_PYTHON": "ON",
    "ITK_USE_SYSTEM_CASTXML": "ON",
    "ITK_USE_SYSTEM_SWIG": "ON",
    "ITK_WRAP_unsigned_short": "ON",
    "ITK_WRAP_double": "ON",
    "ITK_WRAP_complex_double": "ON",
    "ITK_WRAP_IMAGE_DIMS": "2;3",
}


# Replaces ITKCommon's wrapping/CMakeLists.txt. CMake keeps a redefined macro under a leading "_".
NARROW_PROJECT = f"""
macro(itk_wrap_one_type method class name)
  if("${{name}}" MATCHES "^${{WRAPPER_SWIG_NAME}}${{kept_instances}}$")
    _itk_wrap_one_type("${{method}}" "${{class}}" "${{name}}" "${{ARGN}}")
  endif()
endmacro()
itk_wrap_module(ITKCommon)
set(WRAPPER_SUBMODULE_ORDER {" ".join(SUBMODULES)})
itk_auto_load_and_end_wrap_submodules()
"""


def narrow_wrapping(source: Path) -> None:
    """Edit ITKCommon's wrapping down to SUBMODULES, and remove that of other modules."""
    for rules in source.glob("Modules/*/*/wrapping/CMakeLists.txt"):
        rules.unlink()
    folder = source / "Modules/Core/Common/wrapping"
    (folder / "CMakeLists.txt").write_text(NARROW_PROJECT)
    for wrap in folder.glob("*.wrap"):
        if wrap.stem in SUBMODULES:
            wrap.write_text(f'set(kept_instances "{SUBMODULES[wrap.stem]}")\n{wrap.read_text()}')
        else:
            wrap.unlink()


def narrow_vnl(source: Path, kept: str = VNL_INSTANCES) -> None:
    """Empty the files that instantiate the rest of VNL, which is most of ITKCommon's build."""
    for instance in (source / "Modules/ThirdParty/VNL").glob("**/Templates/*.cxx"):
        if not re.search(kept, instance.name):
            instance.write_text("")
        elif "alltypes" in instance.name:
            others = r"^VNL_\w+\((?!double\)|float\)).*"
            instance.write_text(re.sub(others, "", instance.read_text(), flags=re.MULTILINE))


def configure(cmake: str, source: Path, tree: Path, options: Mapping[str, object]) -> None:
    definitions = [f"-D{name}={value}" for name, value in options.items()]
    quietly = ["-Wno-dev", "--log-level=WARNING"]
    subprocess.run(
        [cmake, f"-S{source}", f"-B{tree}", "-GNinja", *quietly, *definitions], check=True
    )


def install(source: Path, tree: Path, prefix: Path, options: Mapping[str, object]) -> None:
    """Build a whole project with the CMake on the path, and install it."""
    configure("cmake", source, tree, {**options, "CMAKE_INSTALL_PREFIX": prefix})
    subprocess.run(["cmake", "--build", tree], check=True)
    subprocess.run(["cmake", "--install", tree], check=True, stdout=subprocess.DEVNULL)


def build(source: Path, tree: Path, tools: Path, cmake: str) -> None:
    """Build `tree` from `source`, with the programs and libraries of the prefix `tools`."""
    for file, old, new in EDITS:
        text = (source / file).read_text()
        if old not in text:
            raise SystemExit(f"{source / file} is not that of ITK 5.4.")
        (source / file).write_text(text.replace(old, new))
    narrow_wrapping(source)
    narrow_vnl(source)
    options = OPTIONS | {
        "CMAKE_PREFIX_PATH": tools,
        "CASTXML_EXECUTABLE": tools / "bin/castxml",
        "SWIG_EXECUTABLE": tools / "bin/swig",
        "Python3_EXECUTABLE": sys.executable,
    }
    configure(cmake, source, tree, options)
    targets = ["ITKCommonSwig", "ITKCommon", "ITKVNLInstantiation", "ITKStatistics", *FORMATS]
    subprocess.run([cmake, "--build", tree, "--target", *targets], check=True)
