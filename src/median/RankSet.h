// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "median/Bits.h"

#include <vector>

namespace cudamicroscopy::median
{
/** A set of distinct ranks, one bit each, that finds its median by a short walk from where it last was. */
class RankSet
{
public:
  /** Empties the set, for ranks below the limit. */
  void
  Reset(std::size_t limit)
  {
    m_Words.assign(limit / WordBits + 1, 0);
    m_Pivot = 0;
    m_Below = 0;
    m_Count = 0;
  }

  /** Adds (sign 1) or removes (sign -1) each of these. */
  void
  Toggle(const std::uint32_t * ranks, int count, int sign)
  {
    const std::uint32_t pivot = m_Pivot * WordBits;
    Word * const        words = m_Words.data();
    int                 below = 0;
    for (int i = 0; i < count; ++i)
    {
      words[ranks[i] / WordBits] ^= Word{ 1 } << ranks[i] % WordBits;
      below += ranks[i] < pivot ? 1 : 0;
    }
    m_Below += sign * below;
    m_Count += sign * count;
  }

  /** The lower of two, if the count is even. */
  std::uint32_t
  Median()
  {
    const int wanted = (m_Count - 1) / 2;
    while (m_Below > wanted)
    {
      m_Below -= PopulationCount(m_Words[--m_Pivot]);
    }
    while (m_Below + PopulationCount(m_Words[m_Pivot]) <= wanted)
    {
      m_Below += PopulationCount(m_Words[m_Pivot++]);
    }
    return m_Pivot * WordBits + NthSetBit(m_Words[m_Pivot], wanted - m_Below);
  }

private:
  using Word = std::uint64_t;
  static constexpr std::uint32_t WordBits = 64;

  std::vector<Word> m_Words;
  std::uint32_t     m_Pivot = 0;
  int               m_Below = 0; // in the words before the pivot
  int               m_Count = 0;
};
} // namespace cudamicroscopy::median
