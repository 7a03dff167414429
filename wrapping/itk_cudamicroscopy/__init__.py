# SPDX-License-Identifier: Apache-2.0
"""The Python side of ITK's CudaMicroscopy module, whose filters are in the `itk` namespace.

Importing it teaches `itk.image_from_array`, `itk.array_from_image` and their views the complex
pixel types. Using any of the filters does that too.
"""

from . import _complex

_complex.register()
