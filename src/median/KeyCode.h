// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Portable.h"

namespace cudamicroscopy::median
{
/** Maps a pixel's bits, one to one, to a signed integer T that sorts as the pixel does, with every NaN on top. */
template <typename T>
struct KeyCode
{
  HOST_DEVICE T
  Encode(T bits) const
  {
    return static_cast<T>(static_cast<Wrapping>(Flip(bits)) - static_cast<Wrapping>(shift));
  }

  HOST_DEVICE T
  Decode(T key) const
  {
    return Flip(static_cast<T>(static_cast<Wrapping>(key) + static_cast<Wrapping>(shift)));
  }

  /** The bits to flip in a negative value, and what to take off afterwards. */
  T flip = 0;
  T shift = 0;

private:
  using Wrapping = unsigned long long;

  HOST_DEVICE T
  Flip(T bits) const
  {
    return sizeof(T) < sizeof(float) ? bits : static_cast<T>(bits ^ ((bits >> (8 * sizeof(T) - 1)) & flip));
  }
};
} // namespace cudamicroscopy::median
