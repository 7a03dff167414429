# SPDX-License-Identifier: Apache-2.0
"""A filter over an array that is not in memory, driven one region at a time.

The filter sees the whole array's size and says itself which pixels a region needs, so a region
comes out as it would in the whole result.
"""

import dataclasses
from collections.abc import Callable
from typing import Any

import itk
import numpy as np
from numpy.typing import NDArray

from . import _arrays
from ._calls import Call

Span = tuple[int, int]
Region = tuple[Span, ...]
"""The start and stop along each axis, in NumPy's order."""


def slices(region: Region) -> tuple[slice, ...]:
    return tuple(slice(*span) for span in region)


def shape_of(region: Region) -> tuple[int, ...]:
    return tuple(stop - start for start, stop in region)


def _from_itk(region: Any) -> Region:
    pairs = zip(region.GetIndex(), region.GetSize(), strict=True)
    return tuple((start, start + size) for start, size in pairs)[::-1]


@dataclasses.dataclass(frozen=True)
class Job:
    """A filter with its keywords, and the array that it is for. It can be pickled."""

    class_name: str
    name: str
    keywords: dict[str, Any]
    shape: tuple[int, ...]
    dtype: str


class Stream:
    """The job's filter, behind a source that calls `read` for each region that is asked of it."""

    def __init__(self, job: Job, read: Callable[[Region], NDArray[Any]], **keywords: Any) -> None:
        image_type = itk.Image[itk.itkCType.GetCTypeForDType(np.dtype(job.dtype)), len(job.shape)]
        whole = image_type.New()
        whole.SetRegions(job.shape[::-1])
        held: list[Any] = []

        def generate(source: Any) -> None:
            output = source.GetOutput()
            region = output.GetRequestedRegion()
            held[:] = [_arrays.image_view(np.asarray(read(_from_itk(region)), job.dtype))]
            output.SetBufferedRegion(region)
            output.SetPixelContainer(held[0].GetPixelContainer())

        self._source = itk.PyImageFilter[image_type, image_type].New(whole)
        self._source.SetPyGenerateData(generate)
        self._source._SetSelf(self._source)  # only its own Update() does this, which is not called
        self.call = Call(job.class_name, job.name, [self._source], keywords | job.keywords)
        self.call.filter.UpdateOutputInformation()
        self._output = self.call.get("output")
        self.shape = shape_of(_from_itk(self._output.GetLargestPossibleRegion()))
        self.first_pixel: Region = ((0, 1),) * len(self.shape)
        self.dtype = _arrays.describe(self._output)[1]

    def request(self, region: Region) -> Region:
        """The input that a region of the output needs.

        The first request also reads whatever the filter estimates its settings from.
        """
        starts = [start for start, _ in region]
        self._output.SetRequestedRegion(
            itk.ImageRegion[len(region)](starts[::-1], shape_of(region)[::-1])
        )
        self._output.PropagateRequestedRegion()
        return _from_itk(self._source.GetOutput().GetRequestedRegion())

    def compute(self, region: Region) -> NDArray[Any]:
        self.request(region)
        self._output.UpdateOutputData()
        return np.asarray(_arrays.as_array(self._output))
