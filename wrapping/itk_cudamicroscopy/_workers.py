# SPDX-License-Identifier: Apache-2.0
"""Which GPU a Dask worker uses."""

import functools
import itertools

import distributed
import itk
from distributed.comm import get_address_host


@functools.cache
def gpu_count() -> int:
    why_not = itk.CudaMicroscopyRuntime.GetWhyCudaIsUnavailable
    return next(index for index in itertools.count() if why_not(index))


def device_index() -> int:
    """The workers of one host take its GPUs in turn. Outside a worker it is the first GPU."""
    if gpu_count() <= 1:
        return 0
    try:
        own = distributed.get_worker().address
    except ValueError:
        return 0
    host = get_address_host(own)
    neighbours = [a for a in distributed.get_client().nthreads() if get_address_host(a) == host]
    return sum(address < own for address in neighbours) % gpu_count()
