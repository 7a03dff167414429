// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Portable.h"

/** What generated networks are declared with. */
namespace cudamicroscopy::median
{
struct Sides
{
  int x;
  int y;
  int z;

  HOST_DEVICE constexpr int
  Count() const
  {
    return x * y * z;
  }
};

template <typename... TNetworks>
struct NetworkList
{
  /** Whether attempt(network) returns true for one of them, tried in order. */
  template <typename TAttempt>
  static bool
  Any(const TAttempt & attempt)
  {
    return (attempt(TNetworks{}) || ...);
  }
};
} // namespace cudamicroscopy::median
