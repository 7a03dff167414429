# SPDX-License-Identifier: Apache-2.0
"""C++ enums as Python sees them: set by name or number, and read back as an IntEnum."""

import functools
from enum import IntEnum
from typing import Any

import itk

from ._names import snake_case


@functools.cache
def _members(cpp_type: str) -> list[IntEnum]:
    """The members of a type such as `itkCudaMicroscopyEnums::Backend`."""

    class Picklable(IntEnum):
        def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
            return member, (cpp_type, self.value)

    holder, name = cpp_type.removeprefix("itk").split("::")
    values = {
        key.removeprefix(f"{name}_"): value
        for key, value in vars(getattr(itk, holder)).items()
        if key.startswith(f"{name}_")
    }
    make_enum: Any = Picklable
    return list(make_enum(name, values))


def member(cpp_type: str, value: object) -> IntEnum:
    """The member that `value` numbers, or names in any case, with any hyphens and underscores."""
    key = value.lower().replace("-", "").replace("_", "") if isinstance(value, str) else value
    for candidate in _members(cpp_type):
        if key in (candidate.name.lower(), candidate.value):
            return candidate
    choices = ", ".join(repr(snake_case(candidate.name)) for candidate in _members(cpp_type))
    raise ValueError(f"{cpp_type.rpartition('::')[2]} must be one of {choices}, not {value!r}.")
