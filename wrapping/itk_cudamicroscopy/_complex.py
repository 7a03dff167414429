# SPDX-License-Identifier: Apache-2.0
"""The complex instances of `itk.PyBuffer`, ITK's bridge to NumPy, which PyPI's wheels leave out."""

import copyreg
from typing import Any

import itk
import numpy as np
from numpy.typing import NDArray

from ._buffers import view_of_buffer
from ._extension import support


class _ComplexBuffer:
    """Has the methods of `itk.PyBuffer`, and follows it for arrays in Fortran order."""

    image_type: Any
    dtype: np.dtype[Any]

    @classmethod
    def GetArrayViewFromImage(
        cls, image: Any, keep_axes: bool = False, update: bool = True
    ) -> NDArray[Any] | None:
        if update and image.GetSource() is not None:
            image.GetSource().UpdateLargestPossibleRegion()
        if image.GetBufferPointer() is None:
            return None
        array = view_of_buffer(image, cls.dtype)
        return array.T if keep_axes else array

    @classmethod
    def GetArrayFromImage(
        cls, image: Any, keep_axes: bool = False, update: bool = True
    ) -> NDArray[Any] | None:
        view = cls.GetArrayViewFromImage(image, keep_axes, update)
        return None if view is None else np.array(view)

    @classmethod
    def GetImageViewFromArray(
        cls, array: NDArray[Any], is_vector: bool = False, need_contiguous: bool = True
    ) -> Any:
        if array.dtype != cls.dtype or array.ndim != cls.image_type.GetImageDimension():
            raise TypeError(
                f"A {array.ndim}-D {array.dtype} array is no {cls.image_type.__name__}."
            )
        dense = np.ascontiguousarray(array.T if array.flags.fnc else array)
        image = cls.image_type.New()
        image.SetRegions(dense.shape[::-1])
        support._BorrowComplexPixels(image, dense.ctypes.data)
        image.base = dense
        return image

    @classmethod
    def GetImageFromArray(cls, array: NDArray[Any], is_vector: bool = False) -> Any:
        view = cls.GetImageViewFromArray(array)
        image = cls.image_type.New()
        image.SetRegions(view.GetBufferedRegion())
        image.Allocate()
        np.copyto(view_of_buffer(image, cls.dtype), view.base)
        return image


def _unpickle(array: NDArray[Any], regions: Any, spacing: Any, origin: Any, direction: Any) -> Any:
    image = itk.image_from_array(array)
    whole, buffered = (itk.ImageRegion[array.ndim](*region) for region in regions)
    image.SetRegions(buffered)
    image.SetLargestPossibleRegion(whole)
    image.SetSpacing(spacing)
    image.SetOrigin(origin)
    image.SetDirection(itk.matrix_from_array(direction))
    return image


def _reduce(image: Any) -> tuple[Any, ...]:
    """ITK's own pickling takes a complex pixel for two real ones, and cannot load them again."""
    array = itk.array_view_from_image(image)
    regions = image.GetLargestPossibleRegion(), image.GetBufferedRegion()
    return _unpickle, (
        array,
        [(tuple(region.GetIndex()), tuple(region.GetSize())) for region in regions],
        tuple(image.GetSpacing()),
        tuple(image.GetOrigin()),
        itk.array_from_matrix(image.GetDirection()),
    )


def register() -> None:
    wrapped = {key[0] for key in itk.Image}
    for real, dtype in ((itk.F, np.complex64), (itk.D, np.complex128)):
        for dimension in (2, 3):
            if itk.complex[real] in wrapped:
                image_type = itk.Image[itk.complex[real], dimension]
                copyreg.pickle(image_type, _reduce)
                members = {"image_type": image_type, "dtype": np.dtype(dtype)}
                name = f"itkPyBufferIC{real.short_name}{dimension}"
                itk.PyBuffer.__add__(
                    f"itk::Image<std::complex<{real.name}>,{dimension}>",
                    type(name, (_ComplexBuffer,), members),
                )
