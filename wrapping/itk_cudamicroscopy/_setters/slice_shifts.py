# SPDX-License-Identifier: Apache-2.0
"""Shifts as a flat list, or as one (x, y) for each slice."""

import numpy as np
from numpy.typing import ArrayLike


def convert(value: ArrayLike) -> list[float]:
    shifts = np.asarray(value, dtype=float)
    if shifts.ndim == 0 or shifts.shape[1:] not in ((), (2,)):
        raise ValueError(f"slice_shifts has the shape {shifts.shape}; give (x, y) for each slice.")
    return [float(shift) for shift in shifts.flat]
