# SPDX-License-Identifier: Apache-2.0
"""Filters over arrays too large for one process. It needs the wheel's `dask` extra.

Each function takes a Dask or Zarr array and returns a Dask array. Its keywords are those of the
filter's `itk` function, but for `returns` and `progress`. `chunks` gives the size of each task in
pixels of the input, as Dask takes it; by default it is the input's own.
"""

import json
from typing import Any

import dask.array as da
import numpy as np

from . import _graphs
from ._setters import setup as _setup

__all__ = ["fpm", "median", "nlmeans"]


def fpm(frames: Any, /, *, setup: Any, chunks: Any = None, **keywords: Any) -> Any:
    """`itk.fourier_ptychography_image_filter` over frames indexed [frame, y, x].

    `chunks` covers y and x alone. Unless given, the backgrounds are estimated during this call.
    """
    if "region" in keywords:
        raise TypeError(
            "fpm takes no 'region' here; slice its result, which solves only that part."
        )
    # As its content, since the workers may not see the file.
    keywords["setup"] = json.loads(_setup.convert(setup).GetJson())
    if not keywords.get("remove_background", True):
        keywords["backgrounds"] = np.zeros(frames.shape[0])  # spares the estimate
    return _graphs.apply(
        "FourierPtychographyImageFilter", "fpm", frames, chunks, keywords, ["backgrounds"]
    )


def median(array: Any, /, *, chunks: Any = None, **keywords: Any) -> Any:
    """`itk.cuda_median_image_filter` over an image or a volume."""
    return _graphs.apply("CudaMedianImageFilter", "median", array, chunks, keywords)


def nlmeans(array: Any, /, *, chunks: Any = None, mask: Any = None, **keywords: Any) -> Any:
    """`itk.non_local_means_image_filter` over an image or a volume.

    Unless given, the noise is estimated during this call. `mask` may be a Dask or Zarr array too.
    """
    denoised = _graphs.apply(
        "NonLocalMeansImageFilter", "nlmeans", array, chunks, keywords, ["sigma", "gain", "offset"]
    )
    if mask is None:
        return denoised
    if mask.shape != array.shape:
        raise ValueError(f"The mask is {mask.shape} but the array {array.shape}; make them alike.")
    mask, array = (da.asarray(other).rechunk(denoised.chunks) for other in (mask, array))
    return da.where(mask != 0, denoised, array)
