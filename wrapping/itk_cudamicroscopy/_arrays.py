# SPDX-License-Identifier: Apache-2.0
"""Arrays on their way into a filter, and results on their way out."""

import os
from types import SimpleNamespace
from typing import Any

import itk
import numpy as np
from numpy.typing import ArrayLike, NDArray

_SINGLE_PRECISION = {"float64": "float32", "complex128": "complex64"}
_DLPACK_CUDA_DEVICES = (2, 13)  # plain and managed memory


def is_array(value: object) -> bool:
    """Whether `value` is an image that is not ITK's: NumPy's, or anything that NumPy can read."""
    return (
        not isinstance(value, itk.LightObject)
        and hasattr(value, "__array__")
        and getattr(value, "ndim", 0) >= 2
    )


def is_on_gpu(value: Any) -> bool:
    if hasattr(value, "__dlpack_device__"):
        return value.__dlpack_device__()[0] in _DLPACK_CUDA_DEVICES
    return hasattr(value, "__cuda_array_interface__")


def describe(image_type: Any) -> tuple[int, str]:
    """The dimension of an image or its class, and NumPy's name for its pixel type."""
    pixel, dimension = itk.template(image_type)[1]
    if isinstance(pixel, itk.itkCType):
        return dimension, np.dtype(pixel.dtype).name
    return dimension, np.result_type(itk.template(pixel)[1][0].dtype, np.complex64).name


def image_view(array: NDArray[Any]) -> Any:
    """An image indexed like `array` whatever its strides, and copied only if they require it."""
    return itk.image_view_from_array(np.ascontiguousarray(array, array.dtype.newbyteorder("=")))


def input_type(template: Any, name: str, ndim: int, dtype: str, rounding: bool = True) -> str:
    """The type in which `template` takes such an array: its own, or else single precision."""
    accepted = dict.fromkeys(describe(key[0]) for key in template)
    for candidate in (dtype, _SINGLE_PRECISION.get(dtype, dtype) if rounding else dtype):
        if (ndim, candidate) in accepted:
            return candidate
    choices = ", ".join(f"{dimension}-D {pixel}" for dimension, pixel in accepted)
    raise TypeError(f"{name} takes {choices} arrays, not {ndim}-D {dtype}.")


def input_view(array: ArrayLike, template: Any, name: str) -> Any:
    """`array` as an input of `template`."""
    if isinstance(array, str | os.PathLike):
        raise TypeError(f"{name} takes an image or an array; read {array!r} with itk.imread.")
    if is_on_gpu(array):
        raise TypeError(
            f"{name} takes host arrays; itk_cudamicroscopy.device takes those on a GPU."
        )
    array = np.asarray(array)
    return image_view(np.asarray(array, input_type(template, name, array.ndim, array.dtype.name)))


def keyword_view(array: ArrayLike, input_image: Any) -> Any:
    """`array` as a further image for a filter, in double precision only if its input is."""
    array = np.asarray(array)
    if array.dtype == bool:  # ITK has no such pixel
        array = array.view(np.uint8)
    if describe(input_image)[1] not in _SINGLE_PRECISION:
        array = np.asarray(array, _SINGLE_PRECISION.get(array.dtype.name))
    return image_view(array)


def with_pixel_size(image: Any, pixel_size: ArrayLike) -> Any:
    """The pixels of `image` with another spacing: one length, or one for each of x, y and z."""
    dimension = image.GetImageDimension()
    spacing = np.asarray(pixel_size, dtype=float)
    if spacing.shape not in ((), (dimension,)) or not np.all(np.isfinite(spacing) & (spacing > 0)):
        raise ValueError(
            f"pixel_size must be one positive length or {dimension} of them, not {pixel_size!r}."
        )
    image.Update()
    copy = type(image).New()
    copy.Graft(image)
    copy.SetSpacing(np.broadcast_to(spacing, dimension).tolist())
    copy.base = image
    return copy


def as_array(result: object) -> Any:
    """An image as a view that keeps it alive; any other result as it is."""
    if isinstance(result, itk.Image):
        # Given ITK's subclass of ndarray itself, np.asarray would drop its hold on the image.
        view = itk.array_view_from_image(result, update=False)
        return np.asarray(SimpleNamespace(owner=view, __array_interface__=view.__array_interface__))
    return result


def as_stack(value: Any, dtype: str) -> Any:
    """An image or array of one plane or several as a 3-D image that owns its pixels."""
    if value is None or (isinstance(value, itk.Image) and describe(value) == (3, dtype)):
        return value
    array = np.asarray(as_array(value))
    kind = "complex" if np.dtype(dtype).kind == "c" else "real"
    if array.ndim not in (2, 3) or np.iscomplexobj(array) != (kind == "complex"):
        raise TypeError(f"Give {kind} pixels in 2-D or 3-D, not {array.ndim}-D {array.dtype}.")
    return itk.image_from_array(np.array(array, dtype, order="C", ndmin=3))
