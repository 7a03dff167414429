# SPDX-License-Identifier: Apache-2.0
"""Slicer's own scene, XML parser and module runner, from slicer-core."""

import ctypes
from pathlib import Path
from typing import Any

import numpy as np
import slicer
import slicer_core
import vtk
from scenes import Array
from vtk.util import numpy_support

LIBRARIES = Path(slicer_core.__path__[0])


def describe(node: Any, module: Path) -> None:
    """Does what the application does on finding a module. Python has no binding for it, so this calls the C++."""
    library = ctypes.CDLL(str(LIBRARIES / "libMRMLCLI.so"))
    pointer = ctypes.c_void_p

    def string(text: str) -> Any:
        value = ctypes.pointer(pointer())
        library._ZNSsC1EPKcRKSaIcE(value, text.encode(), None)
        return value

    get = library._ZN28vtkMRMLCommandLineModuleNode20GetModuleDescriptionEv
    get.restype = pointer
    description = pointer(get(pointer(int(node.__this__.split("_")[1], 16))))
    xml = string(module.with_suffix(".xml").read_text())
    assert (
        library._ZN23ModuleDescriptionParser5ParseERKSsR17ModuleDescription(None, xml, description)
        == 0
    )
    library._ZN17ModuleDescription7SetTypeERKSs(description, string("CommandLineModule"))
    library._ZN17ModuleDescription9SetTargetERKSs(description, string(str(module)))


class Slicer:
    def __init__(self) -> None:
        self.scene = slicer.vtkMRMLScene()
        self.scene.SetCacheManager(slicer.vtkCacheManager())
        self.application = slicer.vtkSlicerApplicationLogic()
        self.application.SetMRMLScene(self.scene)
        self.application.SetTemporaryPath(str(Path.cwd()))
        self.application.CreateProcessingThread()
        self.runner = slicer.vtkSlicerCLIModuleLogic()
        self.runner.SetMRMLApplicationLogic(self.application)
        self.runner.SetMRMLScene(self.scene)

    def close(self) -> None:
        self.application.TerminateProcessingThread()

    def volume(self, pixels: Array | None = None, to_ras: Array | None = None) -> Any:
        node = self.scene.AddNewNodeByClass("vtkMRMLScalarVolumeNode")
        if pixels is not None:
            image = vtk.vtkImageData()
            image.SetDimensions(pixels.reshape(-1, *pixels.shape[-2:]).shape[::-1])
            image.GetPointData().SetScalars(numpy_support.numpy_to_vtk(pixels.ravel(), deep=True))
            node.SetAndObserveImageData(image)
        if to_ras is not None:
            matrix = vtk.vtkMatrix4x4()
            matrix.DeepCopy(to_ras.ravel().tolist())
            node.SetIJKToRASMatrix(matrix)
        return node

    def run(self, module: Path, values: dict[str, Any]) -> Any:
        """Gives the module's node, which holds the status and the returned values."""
        node = self.scene.AddNode(slicer.vtkMRMLCommandLineModuleNode())
        describe(node, module)
        for name, value in values.items():
            assert (
                node.SetParameterAsString(name, value if isinstance(value, str) else value.GetID())
                or node.GetParameterAsString(name) == value
            ), name
        self.runner.ApplyAndWait(node, False)
        return node


def pixels_of(volume: Any) -> Array:
    image = volume.GetImageData()
    values = np.asarray(numpy_support.vtk_to_numpy(image.GetPointData().GetScalars()))
    return values.reshape(*image.GetDimensions()[::-1], *values.shape[1:])


def to_ras_of(volume: Any) -> Array:
    matrix = vtk.vtkMatrix4x4()
    volume.GetIJKToRASMatrix(matrix)
    return np.array(matrix.GetData()).reshape(4, 4)
