// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/AnyPixel.h"
#include "core/Executor.h"
#include "core/Progress.h"

/** Cutting a job into runs of slices or rows that fit a back end. */
namespace cudamicroscopy::spectral
{
/** What it takes to bring a view to the executor's Home(). */
template <typename TVoid>
Index
BytesAway(const Executor & executor, const BasicAnyView<TVoid> & view)
{
  return view.memory == executor.Home() ? 0 : view.Bytes();
}

/** How many slices or rows to take at once, if each needs this much memory: enough to fill a GPU, or few enough to
 * stay near the CPU's caches. Half of what is free is left to the FFT's own workspace. */
inline Index
SlabLength(const Executor & executor, Index bytesEach)
{
  const Index budget = executor.Home() == Memory::Host ? 16 << 20 : Min<Index>(executor.AvailableBytes() / 2, 1 << 30);
  return Max<Index>(budget / bytesEach, 1);
}

/** Calls run(first, length) over 0 to count. */
template <typename TRun>
void
ForEachSlab(Index count, Index length, const Progress & progress, const TRun & run)
{
  for (Index first = 0; first < count; first += length)
  {
    run(first, Min(length, count - first));
    progress.Report(Ratio(Min(first + length, count), count));
  }
}
} // namespace cudamicroscopy::spectral
