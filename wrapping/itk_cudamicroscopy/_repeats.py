# SPDX-License-Identifier: Apache-2.0
"""Keeps the filters of recent calls on the GPU, since setting one up takes longer than most jobs.

A call can use a kept filter if its array and its keywords are alike, apart from their floats.
"""

import contextlib
import dataclasses
from collections.abc import Hashable, Mapping
from typing import Any

from ._extension import support
from ._libraries import GpuLibrary
from ._names import camel_case
from ._runs import with_python_errors

_MOST_KEPT = 32
_FROM_FILES = ("setup", "slice_shifts")  # which may change between calls
_run_again = with_python_errors(support._RunAgainOnDevice)


def _is_adjustable(name: str, value: object) -> bool:
    return isinstance(value, float) and name != "pixel_size"


def key_of(library: GpuLibrary, array: Any, keywords: Mapping[str, Any]) -> Hashable:
    """What calls that can share a filter have in common; None if this one needs its own."""
    if (layout := library.layout(array)) is None:
        return None
    key: list[Hashable] = [library, layout]
    for name, value in keywords.items():
        if _is_adjustable(name, value):
            key.append(name)
        elif isinstance(value, (int, float, str)) and name not in _FROM_FILES:
            key.append((name, value))
        elif isinstance(value, (list, tuple)) and all(isinstance(v, (int, float)) for v in value):
            key.append((name, repr(value)))  # which tells 1 from 1.0
        else:
            return None
    return tuple(key)


@dataclasses.dataclass
class KeptFilter:
    filter: Any
    output_shape: tuple[int, ...]
    output_dtype: str
    keywords: Mapping[str, Any]


class Repeats:
    """The kept filters of one function. One in use is taken out, so threads never share it."""

    def __init__(self) -> None:
        self._idle: dict[Hashable, KeptFilter] = {}

    def keep(self, key: Hashable, kept: KeptFilter) -> None:
        self._idle[key] = kept
        if len(self._idle) > _MOST_KEPT:
            with contextlib.suppress(KeyError):
                del self._idle[list(self._idle)[0]]  # noqa: RUF015 (another thread may add one)

    def run(
        self, key: Hashable, library: GpuLibrary, array: Any, keywords: Mapping[str, Any]
    ) -> Any:
        """The output, or None if no kept filter suits."""
        if (kept := self._idle.pop(key, None)) is None:
            return None
        if keywords != kept.keywords:
            for name, value in keywords.items():
                if _is_adjustable(name, value):
                    getattr(kept.filter, f"Set{camel_case(name)}")(value)
            kept.keywords = keywords
        with library.working_on(array):
            output = library.empty(array, kept.output_shape, kept.output_dtype)
        addresses = library.address(array), library.address(output)
        if not _run_again(kept.filter, *addresses, library.stream(array)):
            return None
        self.keep(key, kept)
        return output
