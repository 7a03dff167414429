# SPDX-License-Identifier: Apache-2.0
"""Which axes of an array a filter works along, and which are gone through one index at a time."""

import dataclasses
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, Self

import numpy as np

from ._doubts import doubt
from ._libraries import library_of
from ._operations import MEDIAN, Operation

ChannelAxis = int | Sequence[int] | None
Index = tuple[int, ...]

_CHANNELS = {"c", "ch", "channel", "channels", "s", "band", "color", "colour", "rgb", "rgba"}
_TIMES = {"t", "time", "frame", "frames"}
_PER_AXIS = ("radius", "patch_radius", "search_radius", "shift")


def _length(value: Any) -> int:
    return len(value) if hasattr(value, "__len__") and getattr(value, "ndim", 1) > 0 else 0


def _addressed(keywords: Mapping[str, Any]) -> int:
    """How many axes the keywords speak of."""
    counts = [_length(keywords.get(name)) for name in _PER_AXIS]
    if _length(keywords.get("axes")):
        counts.append(max(keywords["axes"]) + 1)
    return max(*counts, 3 if _length(keywords.get("slice_shifts")) else 0)


def _channels(channel_axis: ChannelAxis, ndim: int) -> set[int]:
    given = np.ravel([] if channel_axis is None else channel_axis)
    if given.size and (given.dtype.kind not in "iu" or given.min() < -ndim or given.max() >= ndim):
        raise ValueError(f"channel_axis is {channel_axis!r}, but the array has {ndim} axes.")
    return set((given % ndim).tolist())


def looks_like_colours(shape: Sequence[int]) -> bool:
    return len(shape) >= 3 and shape[-1] in (3, 4) and min(shape[-3:-1]) > 4


def _doubt_colours(shape: Sequence[int]) -> None:
    if looks_like_colours(shape):
        doubt(
            f"The array is {tuple(shape)}, which looks like a colour image, but its last axis is "
            "taken as x; give channel_axis=-1, or channel_axis=() if it has no channels."
        )


@dataclasses.dataclass(frozen=True)
class Axes:
    """The parts of an array have its `inner` axes, and there is one for each index of `outer`."""

    shape: tuple[int, ...]
    outer: tuple[int, ...]
    inner: tuple[int, ...]

    @classmethod
    def choose(
        cls,
        operation: Operation,
        shape: Sequence[int],
        names: Sequence[str],
        channel_axis: ChannelAxis,
        keywords: Mapping[str, Any],
    ) -> Self:
        """`names` are those of the axes, or empty."""
        if 0 in shape:
            raise RuntimeError(f"The image is empty, being {tuple(shape)}; give one with pixels.")
        taken = [image_type.ndim for image_type in operation.instances(keywords.get("ttype"))]
        channels = _channels(channel_axis, len(shape))
        inner = [axis for axis in range(len(shape)) if axis not in channels]
        name = [n.lower() for n in names] or [""] * len(shape)

        # A name alone never takes an axis that the filter needs, or that a keyword speaks of.
        fewest = max(min(taken), _addressed(keywords))
        for kind in (_CHANNELS, _TIMES) if operation.is_volumetric else (_CHANNELS,):
            for axis in [axis for axis in inner if name[axis] in kind]:
                if len(inner) > fewest:
                    inner.remove(axis)
        if not operation.is_volumetric and {"x", "y"} <= set(name):
            inner.sort(key=lambda axis: name[axis] in ("x", "y"))
        inner = inner[-max(taken) :]

        if len(inner) < (1 if min(taken) == 2 else min(taken)):
            raise TypeError(
                f"{operation.name} takes arrays of {min(taken)} or more axes, besides any "
                f"channels, not {len(inner)}."
            )
        if channel_axis is None and inner[-1] == len(shape) - 1 and name[-1] not in ("x", "y", "z"):
            _doubt_colours(shape)
        outer = [axis for axis in range(len(shape)) if axis not in inner]
        return cls(tuple(shape), tuple(outer), tuple(inner))

    @property
    def outer_shape(self) -> tuple[int, ...]:
        return tuple(self.shape[axis] for axis in self.outer)

    @property
    def inner_shape(self) -> tuple[int, ...]:
        return tuple(self.shape[axis] for axis in self.inner)

    @property
    def part_shape(self) -> tuple[int, ...]:
        """To a filter, a line is an image of one row."""
        return (1,) * (len(self.inner) == 1) + self.inner_shape

    def indices(self) -> Iterator[Index]:
        return np.ndindex(self.outer_shape)

    def arrange(self, array: Any) -> Any:
        """A view of an array that has these axes, with the outer ones first."""
        order = self.outer + self.inner
        moved = library_of(array).xp.moveaxis(array, order, tuple(range(len(order))))
        return moved[..., None, :] if len(self.inner) == 1 else moved

    def sources(self, part_ndim: int) -> list[int | None]:
        """For results whose parts have so many axes, the input's axis that each of theirs is."""
        part_ndim -= len(self.inner) == 1
        if part_ndim == len(self.inner):
            return list(range(len(self.shape)))
        inner: list[int | None] = [*[None] * (part_ndim - len(self.inner)), *self.inner]
        last = max(self.inner)
        before, after = ([a for a in self.outer if (a > last) == side] for side in (False, True))
        return [*before, *inner[-part_ndim:], *after]

    def restore(self, arranged: Any) -> Any:
        """The inverse of `arrange`, for a result, whose parts may have other axes than ours."""
        sources = self.sources(part_ndim := arranged.ndim - len(self.outer))
        if len(self.inner) == 1:
            arranged, part_ndim = arranged[..., 0, :], part_ndim - 1
        order = [*self.outer, *([None] * part_ndim + list(self.inner))[-part_ndim:]]
        places = tuple(sources.index(axis) for axis in order)
        return library_of(arranged).xp.moveaxis(arranged, tuple(range(len(order))), places)

    def settings(self, operation: Operation, keywords: Mapping[str, Any]) -> dict[str, Any]:
        """The keywords for a part, in which no radius or shift runs along an axis of padding."""
        settings = dict(keywords)
        if len(self.inner) == 1:
            settings |= {k: [*settings[k], 0] for k in _PER_AXIS if _length(settings.get(k)) == 1}
        radius = settings.get("radius", 1)
        padded = len(self.inner) == 1 or (len(self.shape) > 3 and self.part_shape[0] == 1)
        if operation.class_name == MEDIAN and padded and not _length(radius):
            settings["radius"] = [radius] * (len(self.part_shape) - 1) + [0]
        return settings

    def spread(self, name: str, array: Any) -> Any:
        """An array with a value for each pixel, broadcast and arranged as the input is."""
        xp = library_of(array).xp
        if array.ndim <= len(self.inner) and _broadcasts(array.shape, self.inner_shape):
            return xp.broadcast_to(array, self.outer_shape + self.part_shape)
        if _broadcasts(array.shape, self.shape):
            return self.arrange(xp.broadcast_to(array, self.shape))
        raise ValueError(
            f"The {name} is {tuple(array.shape)} but the array {self.shape}; make them alike."
        )

    def share(self, array: Any, ndims: Collection[int]) -> Any:
        """A second input that a filter takes with `ndims` axes, arranged as the input is.

        One with more axes than that has the input's outer ones too.
        """
        xp = library_of(array).xp
        if self.outer and array.ndim > max(ndims):
            if array.ndim == len(self.shape) - 1:  # one frame for each part
                array = array[(*[slice(None)] * self.inner[0], None)]
            if array.ndim == len(self.shape):
                array = self.arrange(array)
                return xp.broadcast_to(array, self.outer_shape + array.shape[len(self.outer) :])
        return xp.broadcast_to(array, self.outer_shape + tuple(array.shape))


def _broadcasts(shape: Sequence[int], to: Sequence[int]) -> bool:
    pairs = zip(shape[::-1], to[::-1], strict=False)
    return len(shape) <= len(to) and all(own in (1, other) for own, other in pairs)
