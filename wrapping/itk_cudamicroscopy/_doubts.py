# SPDX-License-Identifier: Apache-2.0
"""Doubts about a result, as Python warnings."""

import contextlib
import contextvars
import inspect
import warnings
from collections.abc import Iterator


class CudaMicroscopyWarning(UserWarning):
    """A result was computed, but there is reason to doubt it."""

    __module__ = "itk_cudamicroscopy"


_collected: contextvars.ContextVar[list[str]] = contextvars.ContextVar("doubts")
_count = contextvars.ContextVar("doubts so far", default=0)


def count() -> int:
    """How many doubts this thread has had."""
    return _count.get()


def doubt(text: str) -> None:
    """Warn at the user's line: the nearest that is in neither this package nor `itk`."""
    _count.set(count() + 1)
    if (collected := _collected.get(None)) is not None:
        collected.append(text.strip())
        return
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").split(".")[0] in ("itk", __package__):
        level, frame = level + 1, frame.f_back
    warnings.warn(text.strip(), CudaMicroscopyWarning, stacklevel=level)


@contextlib.contextmanager
def collecting() -> Iterator[list[str]]:
    """Put this thread's doubts in a list instead."""
    doubts: list[str] = []
    token = _collected.set(doubts)
    try:
        yield doubts
    finally:
        _collected.reset(token)
