# SPDX-License-Identifier: Apache-2.0
"""A mask of any pixel type, bool included: what is not 0 counts."""

from typing import Any

import itk
import numpy as np


def convert(value: Any) -> Any:
    if not isinstance(value, itk.Image) or itk.template(value)[1][0] is itk.UC:
        return value
    mask = itk.image_from_array((itk.array_view_from_image(value) != 0).view(np.uint8))
    mask.CopyInformation(value)
    mask.SetRegions(value.GetBufferedRegion())
    return mask
