// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Portable.h"

#include <bitset>
#include <cstdint>

namespace cudamicroscopy::median
{
template <typename TWord>
HOST_DEVICE int
PopulationCount(TWord word)
{
#ifdef __CUDA_ARCH__
  static_assert(sizeof(TWord) == sizeof(unsigned));
  return __popc(word);
#else
  return static_cast<int>(std::bitset<8 * sizeof(TWord)>(word).count());
#endif
}

/** The position of the set bit that has n set bits below it. */
template <typename TWord>
HOST_DEVICE int
NthSetBit(TWord word, int n)
{
  int position = 0;
  for (int width = 4 * sizeof(TWord); width > 0; width /= 2)
  {
    const int below = PopulationCount<TWord>(word & ((TWord{ 1 } << (position + width)) - 1));
    position += below <= n ? width : 0;
  }
  return position;
}
} // namespace cudamicroscopy::median
