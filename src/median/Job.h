// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "median/Footprint.h"

#include <array>

namespace cudamicroscopy::median
{
inline constexpr std::array OffsetAxes{ &Offset::x, &Offset::y, &Offset::z };
inline constexpr std::array ExtentAxes{ &Extent::x, &Extent::y, &Extent::z };

/** What a method is given: pixels that its back end can reach, whose coordinates fit an int, and the border
 * Extend, Zero or Shrink. */
struct Job : Neighborhood
{
  Offset radius;
  Border border = Border::Extend;
  Shape  shape = Shape::Box;
  /** Whether the caller keeps the pixels on the device, so that no transfer hides a slow kernel. */
  bool isResident = false;

  /** The size of all that the windows of so many pixels cover. */
  Extent
  Padded(Extent size) const
  {
    return { size.x + 2 * radius.x, size.y + 2 * radius.y, size.z + 2 * radius.z };
  }

  Extent
  Window() const
  {
    return Padded({});
  }

  Footprint
  Held() const
  {
    return { radius, shape };
  }

  Index
  WindowSamples() const
  {
    return shape == Shape::Box ? Window().Count() : Held().Count();
  }

  /** Where the first pixel's window starts in the input. */
  Offset
  Corner() const
  {
    return { start.x - radius.x, start.y - radius.y, start.z - radius.z };
  }

  Job
  Crop(Offset first, Extent size) const
  {
    Job part = *this;
    part.output = output.Crop(first, size);
    part.start = { start.x + first.x, start.y + first.y, start.z + first.z };
    return part;
  }

  /** Three slabs along an axis, some perhaps empty. The windows of the middle one cross neither edge of the input. */
  std::array<Job, 3>
  SplitAtEdges(int axis) const
  {
    const auto slab = [&](Index begin, Index end) {
      Offset first;
      Extent size = output.size;
      first.*OffsetAxes[axis] = begin;
      size.*ExtentAxes[axis] = end - begin;
      return Crop(first, size);
    };
    const Index first = Corner().*OffsetAxes[axis];
    const Index length = output.size.*ExtentAxes[axis];
    const Index begin = Clamp<Index>(-first, 0, length);
    const Index end = Clamp(input.size.*ExtentAxes[axis] - 2 * radius.*OffsetAxes[axis] - first, begin, length);
    return { slab(0, begin), slab(begin, end), slab(end, length) };
  }
};

/** An output cut into tiles, which are counted with x fastest. */
struct Tiling
{
  Tiling(Extent whole, Extent tileSize)
    : tile(tileSize)
    , grid{ DivideRoundingUp(whole.x, tile.x), DivideRoundingUp(whole.y, tile.y), DivideRoundingUp(whole.z, tile.z) }
  {}

  HOST_DEVICE Offset
  CornerOf(unsigned number) const
  {
    const auto columns = static_cast<unsigned>(grid.x);
    const auto rows = static_cast<unsigned>(grid.y);
    return { number % columns * tile.x, number / columns % rows * tile.y, number / columns / rows * tile.z };
  }

  /** The job for one tile alone. */
  Job
  Cut(const Job & job, Index number) const
  {
    const Offset at = CornerOf(static_cast<unsigned>(number));
    const Extent all = job.output.size;
    return job.Crop(at, { Min(tile.x, all.x - at.x), Min(tile.y, all.y - at.y), Min(tile.z, all.z - at.z) });
  }

  Extent tile;
  Extent grid;
};
} // namespace cudamicroscopy::median
