// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Progress.h"
#include "median/Keys.h"

#include <numeric>

namespace cudamicroscopy::median
{
/** A sample's key, and where it lies in its tile. */
template <typename T>
struct Entry
{
  T             key;
  std::uint32_t place;
};

/** Sorts by key, and skips the bytes in which all keys agree. The progress is only asked whether to stop. */
template <typename T>
void
RadixSort(std::vector<Entry<T>> & entries, std::vector<Entry<T>> & spare, const Progress & progress)
{
  const auto digit = [](const Entry<T> & entry, std::size_t byte) {
    return static_cast<std::uint8_t>(Unsigned(entry.key) >> 8 * byte);
  };
  std::array<std::uint32_t, 256> counts[sizeof(T)]{};
  for (const Entry<T> & entry : entries)
  {
    for (std::size_t byte = 0; byte < sizeof(T); ++byte)
    {
      ++counts[byte][digit(entry, byte)];
    }
  }
  spare.resize(entries.size());
  for (std::size_t byte = 0; byte < sizeof(T); ++byte)
  {
    progress.Report(0);
    if (auto & next = counts[byte]; next[digit(entries.front(), byte)] < entries.size())
    {
      std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
      Entry<T> * const sorted = spare.data();
      for (const Entry<T> & entry : entries)
      {
        sorted[next[digit(entry, byte)]++] = entry;
      }
      entries.swap(spare);
    }
  }
}
} // namespace cudamicroscopy::median
