# SPDX-License-Identifier: Apache-2.0
"""What passes between two of our filters."""

import itk
import numpy as np


def test_an_edit_through_a_numpy_view_reaches_the_next_filter(backend):
    array = np.random.default_rng(0).random((9, 14), np.float32)
    first = itk.CudaFFTShiftImageFilter.New(itk.image_from_array(array), backend=backend)
    second = itk.CudaFFTShiftImageFilter.New(first.GetOutput(), inverse=True, backend=backend)
    second.Update()
    np.testing.assert_array_equal(second.GetOutput(), array)
    itk.array_view_from_image(first.GetOutput())[:] *= 2
    second.Modified()
    second.Update()
    np.testing.assert_array_equal(second.GetOutput(), 2 * array)
