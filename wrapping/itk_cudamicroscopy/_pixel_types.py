# SPDX-License-Identifier: Apache-2.0
"""NumPy's many types, on filters that are wrapped for a few."""

from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from ._libraries import library_of
from ._operations import Operation

_EXACT_IN_DOUBLE = 2.0**53
_NUMBERS = {np.dtype(code).name for code in "?bhiqBHIQefdFD"}


def checked(name: str, dtype: str) -> np.dtype[Any]:
    """Refuse what is no number of up to 64 bits, or pair of them."""
    if dtype == "bfloat16":  # PyTorch's, of which float32 holds every value
        return np.dtype("float32")
    if dtype not in _NUMBERS:
        raise TypeError(f"{name} takes numbers of up to 64 bits, not {dtype}.")
    return np.dtype(dtype)


def floating(dtype: str) -> str:
    """The narrowest type of floating point, from single precision up, for such values."""
    return np.result_type(checked("A filter", dtype), np.float32).name


def working(name: str, dtype: str, accepted: Collection[str]) -> str:
    """The narrowest accepted type that holds every value, or else the widest of their kind."""
    if dtype in accepted:
        return dtype
    given = checked(name, dtype)
    for kinds in ("uif" if given.kind != "c" else "", "c"):
        choices = [np.dtype(choice) for choice in accepted if np.dtype(choice).kind in kinds]
        choices.sort(key=lambda choice: (choice.itemsize, choice.kind != given.kind))
        if choices:
            return next((c for c in choices if np.can_cast(given, c)), choices[-1]).name
    raise TypeError(f"{name} takes real pixels, not {dtype}; give their amplitude or each part.")


def _as_type(result: Any, dtype: str) -> Any:
    library = library_of(result)
    if library.dtype(result) != dtype and "int" in dtype:
        limits = np.iinfo(dtype)
        highest = limits.max if limits.bits < 64 else float(np.nextafter(float(limits.max), 0))
        if "float" in library.dtype(result):
            result = library.xp.round(result)
        result = library.xp.clip(result, limits.min, highest)
    return library.dense(result > 0.5 if dtype == "bool" else result, dtype)


def _as_ranks(array: Any) -> tuple[Any, Callable[[Any], Any]]:
    """Doubles in the order of the array's values, with 0 for 0, and the way back."""
    library, xp = library_of(array), library_of(array).xp
    dtype = library.dtype(array)
    flat = library.dense(array, dtype).reshape(-1)
    padded = xp.concatenate([xp.zeros_like(flat[:1]), flat])
    values, ranks = xp.unique(padded, return_inverse=True)
    zero = int(ranks[0])
    return (
        library.dense(ranks[1:] - zero, "float64").reshape(array.shape),
        lambda result: values[library.dense(result, "int64") + zero],
    )


def convert(
    operation: Operation, array: Any, dtype: str, keep: bool
) -> tuple[Any, Callable[[Any], Any]]:
    """`array` as a dense one of `dtype`, and a function that with `keep` undoes that on a result."""
    library = library_of(array)
    given, converted = library.dtype(array), library.dense(array, dtype)
    if not keep:
        return converted, lambda result: result
    wide = operation.selects_pixels and given in ("int64", "uint64")
    if wide and max(float(converted.max()), -float(converted.min())) >= _EXACT_IN_DOUBLE:
        return _as_ranks(array)
    return converted, lambda result: _as_type(result, given)
