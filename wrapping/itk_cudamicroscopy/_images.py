# SPDX-License-Identifier: Apache-2.0
"""Between ITK's images and NumPy's arrays."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self, TypeVar

import itk
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._buffers import view_of_buffer

_Fact = TypeVar("_Fact")


class ImageType(NamedTuple):
    ndim: int
    dtype: str
    """NumPy's name for the type of a pixel, or of its components."""


def is_image(value: object) -> bool:
    return isinstance(value, itk.LightObject) and hasattr(value, "GetBufferPointer")


def _once_for_each_class(find: Callable[[Any], _Fact]) -> Callable[[Any], _Fact]:
    cached = functools.cache(find)
    return lambda image: cached(image if isinstance(image, type) else type(image))


@_once_for_each_class
def has_components(image: Any) -> bool:
    """Whether the pixels of an image or its class are colours or vectors."""
    template, (pixel, _) = itk.template(image)
    scalar = isinstance(pixel, itk.itkCType) or itk.template(pixel)[0] is itk.complex
    return template is itk.VectorImage or not scalar


@_once_for_each_class
def type_of(image: Any) -> ImageType:
    """For an image or its class."""
    pixel, ndim = itk.template(image)[1]
    if isinstance(pixel, itk.itkCType):
        return ImageType(ndim, np.dtype(pixel.dtype).name)
    template, (component, *_) = itk.template(pixel)
    dtype = np.dtype(component.dtype)
    return ImageType(ndim, (np.result_type(dtype, 1j) if template is itk.complex else dtype).name)


def _pixel_class(dtype: str) -> Any:
    real = itk.itkCType.GetCTypeForDType(np.empty(0, dtype).real.dtype)
    return itk.complex[real] if np.dtype(dtype).kind == "c" else real


def class_of(image_type: ImageType) -> Any:
    return itk.Image[_pixel_class(image_type.dtype), image_type.ndim]


def pixels(image: Any) -> NDArray[Any]:
    """A view of an image that keeps it alive, with any components as the last axis."""
    return view_of_buffer(image, np.dtype(type_of(image).dtype), has_components(image))


def view(array: NDArray[Any]) -> Any:
    """An image indexed like `array` whatever its strides, and copied only if they require it."""
    return itk.image_view_from_array(np.require(array, array.dtype.newbyteorder("="), ["C", "A"]))


def copy_like(model: Any, array: NDArray[Any]) -> Any:
    """A new image of these pixels. If `model` has components, they are the array's last axis."""
    vector = has_components(model)
    image_type = ImageType(array.ndim - vector, array.dtype.name)
    if image_type == type_of(model):
        image = type(model).New()
    elif vector:
        image = itk.VectorImage[_pixel_class(image_type.dtype), image_type.ndim].New()
    else:
        image = class_of(image_type).New()
    if isinstance(image, itk.VectorImage):
        image.SetNumberOfComponentsPerPixel(array.shape[-1])
    image.SetRegions(array.shape[: image_type.ndim][::-1])
    image.Allocate()
    np.copyto(pixels(image), array)
    return image


@dataclasses.dataclass(frozen=True)
class Geometry:
    """Where an image lies. Axes are in ITK's order, x first."""

    start: NDArray[np.int64]
    spacing: NDArray[np.float64]
    origin: NDArray[np.float64]
    direction: NDArray[np.float64]

    @classmethod
    def of(cls, image: Any) -> Self:
        return cls(
            np.array(tuple(image.GetLargestPossibleRegion().GetIndex())),
            np.array(tuple(image.GetSpacing())),
            np.array(tuple(image.GetOrigin())),
            itk.array_from_matrix(image.GetDirection()),
        )

    def along(self, axes: Sequence[int]) -> Self:
        at = list(axes)
        return type(self)(
            self.start[at], self.spacing[at], self.origin[at], self.direction[np.ix_(at, at)]
        )

    def give_to(self, image: Any) -> Any:
        """Place `image` so, along the axes that both have, and return it."""
        new, shared = Geometry.of(image), slice(min(image.GetImageDimension(), len(self.start)))
        for name in ("start", "spacing", "origin"):
            getattr(new, name)[shared] = getattr(self, name)[shared]
        new.direction[shared, shared] = self.direction[shared, shared]
        size = image.GetLargestPossibleRegion().GetSize()
        image.SetRegions(itk.ImageRegion[len(size)](new.start.tolist(), size))
        image.SetSpacing(new.spacing.tolist())
        image.SetOrigin(new.origin.tolist())
        if np.linalg.det(new.direction) != 0:  # a part of a rotation need not be one
            image.SetDirection(itk.matrix_from_array(new.direction))
        return image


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
