// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cuda/Executor.h"

namespace cudamicroscopy::median
{
/** Sorts 64-bit entries on the GPU by fields of their bits. */
class EntrySorter
{
public:
  EntrySorter(cuda::Executor & executor, Index capacity);

  /** At most what the constructor allocates. */
  static constexpr Index
  BytesFor(Index capacity)
  {
    constexpr Index twoBuffersAndScratch = 17;
    constexpr Index histograms = 64 << 10;
    return capacity * twoBuffersAndScratch + histograms;
  }

  /** Sorting changes where they are. */
  std::uint64_t *
  Entries() const
  {
    return m_Entries.data;
  }

  /** Keeps the order of entries whose fields are equal. */
  void
  Sort(Index count, int firstBit, int bits);

private:
  cuda::Executor &     m_Executor;
  Array<std::uint64_t> m_Entries;
  Array<std::uint64_t> m_Spare;
};
} // namespace cudamicroscopy::median
