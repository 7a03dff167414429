// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cpu/Parallel.h"
#include "median/Job.h"

#include <atomic>

namespace cudamicroscopy::median
{
/** Shares a job's tiles among threads, each of which calls Filter(tile) on a worker that it makes for itself. */
template <typename TMakeWorker>
void
FilterTiles(unsigned threads, const Job & job, Extent tile, const Progress & progress, const TMakeWorker & makeWorker)
{
  const Tiling tiling(job.output.size, tile);
  const Index  count = tiling.grid.Count();
  // Neighbouring tiles share pages of the output, and threads that touch one first wait for each other.
  const Index run = Clamp<Index>(count / (Index{ 16 } * threads), 1, DivideRoundingUp<Index>(1 << 20, tile.Count()));
  std::atomic<Index> next{ 0 };
  cpu::ParallelFor(threads, Min<Index>(threads, count), [&](Index) {
    auto worker = makeWorker();
    for (Index first = next.fetch_add(run); first < count; first = next.fetch_add(run))
    {
      for (Index number = first; number < Min(first + run, count); ++number)
      {
        worker.Filter(tiling.Cut(job, number));
        progress.Report(Ratio(number + 1, count));
      }
    }
  });
}
} // namespace cudamicroscopy::median
