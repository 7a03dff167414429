// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Portable.h"

#include <utility>

namespace cudamicroscopy
{
/** A loop counter that is known at compile time: decltype(i)::value. */
template <int VValue>
struct Constant
{
  static constexpr int value = VValue;

  HOST_DEVICE constexpr operator int() const
  {
    return VValue;
  }
};

template <typename TBody, int... VValues>
HOST_DEVICE ALWAYS_INLINE void
UnrollOver(const TBody & body, std::integer_sequence<int, VValues...> /*values*/)
{
  (body(Constant<VValues>{}), ...);
}

/** Calls body(0) to body(VCount - 1) as straight-line code, so that the arrays it indexes can stay in registers. */
template <int VCount, typename TBody>
HOST_DEVICE ALWAYS_INLINE void
Unroll(const TBody & body)
{
  UnrollOver(body, std::make_integer_sequence<int, VCount>{});
}
} // namespace cudamicroscopy
