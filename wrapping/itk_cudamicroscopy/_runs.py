# SPDX-License-Identifier: Apache-2.0
"""Updates that Ctrl-C can stop, and that report their progress."""

import contextlib
import functools
import threading
from collections.abc import Callable, Iterator
from typing import Any

import itk

from ._extension import support


def _raising_signal_errors(update: Callable[[Any], None]) -> Callable[[Any], None]:
    @functools.wraps(update)
    def run(self: Any) -> None:
        support._TakeSignalError()  # left over if a stock filter drove the last run
        try:
            update(self)
        except RuntimeError:
            if (error := support._TakeSignalError()) is not None:
                raise error from None
            raise

    return run


def make_interruptible(cls: Any) -> None:
    create = cls.__New_orig__

    # Ours is the first observer, so a signal never lands inside one written in Python.
    def create_watched() -> Any:
        instance = create()
        support._WatchSignals(instance, threading.main_thread().ident)
        return instance

    cls.__New_orig__ = staticmethod(create_watched)
    cls.Update = _raising_signal_errors(cls.Update)
    cls.UpdateLargestPossibleRegion = _raising_signal_errors(cls.UpdateLargestPossibleRegion)


@contextlib.contextmanager
def reporting(instance: Any, progress: Callable[[float], object]) -> Iterator[None]:
    """Call `progress` with each fraction done; what it raises stops the run and is raised here."""
    errors: list[BaseException] = []

    def observe() -> None:
        try:
            if not errors:
                progress(instance.GetProgress())
        except BaseException as error:  # noqa: BLE001 (raised below, once C++ has unwound)
            errors.append(error)
            instance.AbortGenerateDataOn()

    tag = instance.AddObserver(itk.ProgressEvent(), observe)
    try:
        yield
    finally:
        instance.RemoveObserver(tag)
        if errors:
            raise errors[0] from None
