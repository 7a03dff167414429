// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Maths.h"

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
    constexpr Wide high = std::numeric_limits<TPixel>::max();
    return static_cast<TPixel>(std::rint(Min(Max(low, static_cast<Wide>(value)), high)));
  }
  else
  {
    return static_cast<TPixel>(value);
  }
}
} // namespace cudamicroscopy
