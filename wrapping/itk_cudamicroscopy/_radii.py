# SPDX-License-Identifier: Apache-2.0
"""Radii in pixels, checked here because SWIG answers a wrong one with a list of C++ signatures."""

import functools
from collections.abc import Callable
from typing import Any

import itk
import numpy as np

from ._names import snake_case


@functools.cache
def _size_classes() -> tuple[type, ...]:
    return tuple(itk.Size.values())


def _is_size(value: object) -> bool:
    return isinstance(value, _size_classes())


def _check(name: str, value: Any, axes: int) -> None:
    radius = np.asarray(list(value) if _is_size(value) else value)
    if radius.dtype.kind not in "iu" or np.any(radius < 0):
        raise ValueError(f"{name} is {value!r}; give whole numbers of 0 or more.")
    if radius.shape not in ((), (axes,)):
        raise ValueError(
            f"{name} is {value!r} but the image has {axes} axes; "
            f"give one number, or ({', '.join('xyz'[:axes])})."
        )


def checking(name: str, setter: Callable[..., Any]) -> Callable[..., Any]:
    """`setter`, which is Set<name>, with a check first if what it sets is an `itk.Size`."""

    @functools.wraps(setter)
    def call(self: Any, value: Any) -> Any:
        if _is_size(current := getattr(self, f"Get{name}")()):
            _check(snake_case(name), value, len(current))
        return setter(self, value)

    return call
