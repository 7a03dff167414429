# SPDX-License-Identifier: Apache-2.0
"""Dark frames of any real pixel type, as a stack or one alone."""

from typing import Any

from .._arrays import as_stack


def convert(value: Any) -> Any:
    return as_stack(value, "float32")
