// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Maths.h"
#include "core/View.h"

namespace cudamicroscopy
{
/** The pixels that stand for a whole frame: an even lattice of up to 64 x 64 in each slice. */
struct Lattice
{
  explicit Lattice(Extent frames)
    : whole(frames)
    , size{ Min<Index>(frames.x, 64), Min<Index>(frames.y, 64), frames.z }
  {}

  HOST_DEVICE Index
  Column(Index i) const
  {
    return (2 * i + 1) * whole.x / (2 * size.x);
  }
  HOST_DEVICE Index
  Row(Index i) const
  {
    return (2 * i + 1) * whole.y / (2 * size.y);
  }

  Extent whole;
  Extent size;
};
} // namespace cudamicroscopy
