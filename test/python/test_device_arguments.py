# SPDX-License-Identifier: Apache-2.0
"""What itk_cudamicroscopy.device does before it needs a GPU, with a mock of CuPy."""

import contextlib
import inspect
import sys
from types import SimpleNamespace

import itk
import numpy as np
import pytest
from test_every_class import FILTERS

from itk_cudamicroscopy import device


class Device(contextlib.nullcontext):
    def __init__(self, index):
        super().__init__()
        self.id = index


class MockArray(np.ndarray):
    """Host memory that passes for CuPy's."""

    def __new__(cls, array, index=0):
        mock = np.asarray(array).view(cls)
        mock.index = index
        return mock

    def __array_finalize__(self, source):
        self.index = getattr(source, "index", 0)

    data = property(lambda self: SimpleNamespace(ptr=self.ctypes.data, device_id=self.index))
    device = property(lambda self: Device(self.index))

    def get(self):
        return np.array(self)

    def __dlpack_device__(self):
        return 2, self.index


@pytest.fixture(autouse=True)
def mock_cupy(monkeypatch):
    def mocked(function):
        return lambda *arguments: MockArray(function(*arguments))

    names = ("empty", "ascontiguousarray", "broadcast_to", "moveaxis")
    cupy = SimpleNamespace(
        ndarray=MockArray,
        uint8=np.uint8,
        cuda=SimpleNamespace(get_current_stream=lambda index: SimpleNamespace(ptr=0)),
        **{name: mocked(getattr(np, name)) for name in names},
    )
    monkeypatch.setitem(sys.modules, "cupy", cupy)


def test_every_filter_has_a_function_and_a_case(cases):
    on_host_only = {"FourierPtychographyColorImageFilter"}  # it has three inputs
    assert {case.class_name for case in cases.values()} == set(FILTERS) - on_host_only
    assert sorted(cases) == [name for name in dir(device) if not name.startswith("_")]


def test_keywords_and_help_are_those_of_the_host_function(case):
    ours, hosts = (list(inspect.signature(f).parameters) for f in (case.on_device, case.on_host))
    assert ours[1:] == hosts[1:]
    assert case.on_host.__doc__ in case.on_device.__doc__


def test_the_operation_is_given_device_memory(case):
    keywords = {
        k: MockArray(v) if isinstance(v, np.ndarray) else v for k, v in case.keywords.items()
    }
    with pytest.raises(RuntimeError, match="CPU back end cannot reach an array on the GPU"):
        case.on_device(MockArray(case.array), backend="cpu", **keywords)


IMAGE = np.zeros((8, 8), np.float32)


@pytest.mark.parametrize(
    ("array", "keywords", "error", "text"),
    [
        (IMAGE, {}, TypeError, "this ndarray is not; move it there, or call itk.phase_unwrap"),
        (MockArray(IMAGE[0, 0]), {}, TypeError, "2 or more axes"),
        (MockArray(IMAGE, 1), {"device_index": 0}, ValueError, "input is on GPU 1 but"),
        (MockArray(IMAGE), {"mask": MockArray(IMAGE > 0, 1)}, ValueError, "mask is on GPU 1 but"),
        (MockArray(IMAGE), {"mask": MockArray(IMAGE[:3])}, ValueError, "make them alike"),
        (MockArray(IMAGE), {"flaten": "tilt"}, TypeError, "did you mean 'flatten'"),
    ],
)
def test_wrong_arguments_are_named(array, keywords, error, text):
    with pytest.raises(error, match=text):
        device.unwrap(array, backend="cpu", **keywords)


def test_the_host_function_points_here():
    with pytest.raises(TypeError, match=r"itk_cudamicroscopy\.device takes"):
        itk.phase_unwrap_image_filter(MockArray(IMAGE))
