# SPDX-License-Identifier: Apache-2.0
"""What a filter estimates from a whole Dask array, so that every chunk can be told the same."""

import contextlib
import functools
from collections.abc import Sequence
from typing import Any

import dask
import dask.array as da
import numpy as np
from numpy.typing import NDArray

from ._streaming import Job, Region, Stream, shape_of


def _lattice(job: Job) -> list[NDArray[Any]]:
    """The indices along each axis that the filter samples, as a dry run on zeros shows."""
    sampled = [np.zeros(size, bool) for size in job.shape]

    def record(region: Region) -> NDArray[Any]:
        for along, (start, stop) in zip(sampled, region, strict=True):
            along[start:stop] = True
        return np.zeros(shape_of(region), job.dtype)

    stream = Stream(job, record)
    with contextlib.suppress(RuntimeError):  # its verdict on the zeros, once it has read them all
        stream.request(stream.first_pixel)
    return [np.flatnonzero(along) for along in sampled]


def _from_samples(
    job: Job, names: Sequence[str], lattice: list[NDArray[Any]], samples: NDArray[Any]
) -> dict[str, Any]:
    def read(region: Region) -> NDArray[Any]:
        spans = zip(lattice, region, strict=True)
        return samples[tuple(slice(*indices.searchsorted(span)) for indices, span in spans)]

    stream = Stream(job, read)
    stream.request(stream.first_pixel)
    return {name: stream.call.get(f"{name}_used") for name in names}


def find(job: Job, array: Any, names: Sequence[str]) -> dict[str, Any]:
    """The named keywords, computed now; none if the filter needs no estimate.

    In the graph of the result, they would keep every chunk in memory until the last was sampled.
    """
    lattice = _lattice(job)
    if lattice[0].size == 0:
        return {}
    for axis, indices in enumerate(lattice):
        if indices.size < array.shape[axis]:
            array = da.take(array, indices, axis)
    return dict(
        dask.delayed(functools.partial(_from_samples, job, names, lattice))(array).compute()
    )
