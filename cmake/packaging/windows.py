# SPDX-License-Identifier: Apache-2.0
"""Build what the tests need on Windows, parts of ITK and GoogleTest, once, and link to it.

The toolchain comes from the environment.
"""

import sys
import tempfile
from pathlib import Path

import itk_source
import itk_tree
import prepare

GOOGLETEST = Path("/usr/src/googletest")
MODULES = ["ITKImageIntensity", "ITKMathematicalMorphology", "ITKSmoothing"]
OPTIONS = itk_tree.CORE_OPTIONS | {f"Module_{module}": "ON" for module in MODULES}


def build(prefix: Path) -> None:
    with tempfile.TemporaryDirectory(dir=prefix.parent) as folder:
        itk = Path(folder, "itk")
        itk_source.fetch(itk)
        itk_tree.narrow_vnl(itk)
        itk_tree.install(itk, Path(folder, "itk-tree"), prefix, OPTIONS)
        itk_tree.install(GOOGLETEST, Path(folder, "googletest-tree"), prefix, {})


if __name__ == "__main__":
    recipe = OPTIONS, itk_tree.VNL_INSTANCES, itk_source.VERSION
    link = Path(sys.argv[1])
    link.unlink(missing_ok=True)
    link.symlink_to(prepare.cached("windows", recipe, "Building ITK for Windows", build))
