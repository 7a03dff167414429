# SPDX-License-Identifier: Apache-2.0
"""The Dask graph of a filter: a task for each chunk."""

import dataclasses
import functools
import itertools
from collections.abc import Sequence
from typing import Any

import dask.array as da
import itk
import numpy as np
import zarr
from numpy.typing import NDArray

from . import _arrays, _estimates, _workers
from ._streaming import Job, Region, Span, Stream, shape_of, slices

Grid = list[list[Span]]
"""The spans of the chunks along each axis."""


def _sizes(grid: Grid) -> tuple[tuple[int, ...], ...]:
    return tuple(shape_of(tuple(spans)) for spans in grid)


def _cell(grid: Grid, block_id: Sequence[int]) -> Region:
    return tuple(spans[index] for spans, index in zip(grid, block_id, strict=True))


def _output_grid(stream: Stream, array: Any, chunks: Any) -> Grid:
    """The output's axes are the last of the input's, each a whole number of times finer."""
    axes = len(stream.shape)
    shape = array.shape[-axes:]
    sizes = da.core.normalize_chunks(
        array.chunks[-axes:] if chunks is None else chunks, shape, dtype=array.dtype
    )
    grid = []
    for along, fine, coarse in zip(sizes, stream.shape, shape, strict=True):
        edges = sorted({edge * fine // coarse for edge in itertools.accumulate(along, initial=0)})
        grid.append(list(itertools.pairwise(edges)))
    return grid


def _input_grid(stream: Stream, outputs: Grid) -> Grid:
    first = stream.first_pixel
    grid = [[span] for span in stream.request(first)]
    for axis, spans in enumerate(outputs):
        same = axis - len(outputs)
        grid[same] = [stream.request((*first[:axis], s, *first[axis + 1 :]))[same] for s in spans]
    return grid


def _read(array: Any, grid: Grid, block_id: Sequence[int]) -> NDArray[Any]:
    return np.asarray(array[slices(_cell(grid, block_id))])


def _overlapping(array: Any, grid: Grid) -> Any:
    """An array whose chunks are the cells of the grid, which overlap."""
    if isinstance(array, zarr.Array):
        # Each task reads its own margins, so that no chunk waits in memory for its neighbours.
        read = functools.partial(_read, array, grid)
        return da.map_blocks(
            read, chunks=_sizes(grid), meta=np.empty((0,) * array.ndim, array.dtype)
        )
    for axis, spans in enumerate(grid):
        parts = [array[(*[slice(None)] * axis, slice(*span))] for span in spans]
        array = da.concatenate([part.rechunk({axis: -1}) for part in parts], axis)
    return array


def _compute(
    job: Job,
    inputs: Grid,
    outputs: Grid,
    block: NDArray[Any],
    block_id: Sequence[int],
) -> NDArray[Any]:
    needed = _cell(inputs, (0,) * (len(inputs) - len(outputs)) + tuple(block_id))
    stream = Stream(job, {needed: block}.__getitem__, device_index=_workers.device_index())
    return stream.compute(_cell(outputs, block_id))


def apply(
    class_name: str,
    name: str,
    array: Any,
    chunks: Any,
    keywords: dict[str, Any],
    estimated: Sequence[str] = (),
) -> Any:
    """The filter's output as a Dask array.

    `estimated` names the keywords that the filter finds from the whole array unless it is told.
    """
    if not isinstance(array, zarr.Array):
        array = da.asarray(array)
    if not all(size > 0 for size in array.shape):
        raise ValueError(f"{name} needs an array of known size with pixels, not {array.shape}.")
    dtype = _arrays.input_type(getattr(itk, class_name), name, array.ndim, array.dtype.name)
    job = Job(class_name, name, keywords, array.shape, dtype)

    lazy = da.from_zarr(array) if isinstance(array, zarr.Array) else array
    job = dataclasses.replace(job, keywords=keywords | _estimates.find(job, lazy, estimated))
    no_pixels: dict[Region, NDArray[Any]] = {}  # with its estimates, the filter needs none to plan
    stream = Stream(job, no_pixels.__getitem__)
    outputs = _output_grid(stream, array, chunks)
    inputs = _input_grid(stream, outputs)
    return da.map_blocks(
        functools.partial(_compute, job, inputs, outputs),
        _overlapping(array, inputs),
        token=name,
        chunks=_sizes(outputs),
        drop_axis=list(range(len(inputs) - len(outputs))),
        meta=np.empty((0,) * len(outputs), stream.dtype),
    )
