# SPDX-License-Identifier: Apache-2.0
"""An image's memory as an array. ITK's own way lacks complex pixels, and is slow for small calls."""

from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray


def view_of_buffer(image: Any, dtype: np.dtype[Any], has_components: bool = False) -> NDArray[Any]:
    """It keeps the image alive, and has any components as its last axis."""
    shape = tuple(image.GetBufferedRegion().GetSize())[::-1]
    if has_components:
        shape += (image.GetNumberOfComponentsPerPixel(),)
    if (pointer := image.GetBufferPointer()) is None:
        raise RuntimeError("The image is empty; give one with pixels.")
    interface = {
        "version": 3,
        "shape": shape,
        "typestr": dtype.str,
        "data": (int(getattr(pointer, "this", pointer)), False),
    }
    return np.asarray(SimpleNamespace(owner=image, __array_interface__=interface))
