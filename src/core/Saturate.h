// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Maths.h"

#include <cstdint>
#include <limits>
#include <type_traits>

namespace cudamicroscopy
{
/** Converts to a pixel type. Integers round to the nearest and saturate; NaN becomes their lowest value. */
template <typename TPixel, typename TReal>
HOST_DEVICE TPixel
Saturate(TReal value)
{
  if constexpr (std::is_integral_v<TPixel>)
  {
    using Wide = std::conditional_t<(sizeof(TPixel) > 2), double, TReal>;
    constexpr Wide low = std::numeric_limits<TPixel>::lowest();
    // Of a 64-bit maximum a double holds only the first 53 bits, and rounding up would overflow.
    constexpr auto top = static_cast<std::uint64_t>(std::numeric_limits<TPixel>::max());
    constexpr auto high = static_cast<Wide>(top - (top >> 53));
    return static_cast<TPixel>(std::rint(Min(Max(low, static_cast<Wide>(value)), high)));
  }
  else
  {
    return static_cast<TPixel>(value);
  }
}
} // namespace cudamicroscopy
