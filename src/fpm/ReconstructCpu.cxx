// SPDX-License-Identifier: Apache-2.0
#include "cpu/Loops.h"
#include "fpm/calibration/Trials.hxx"

namespace cudamicroscopy::fpm
{

/** A thread takes a whole tile, which stays in its cache. Threads left over share the loops within tiles. */
template <>
void
SolveBatch(cpu::Executor & executor, const Plan & plan, const Batch & batch, const Progress & progress)
{
  const auto atOnce = static_cast<unsigned>(Min<Index>(batch.Count(), executor.Threads()));
  const auto count = static_cast<double>(batch.Count());
  cpu::ParallelFor(atOnce, batch.Count(), [&](Index tile) {
    cpu::Executor share(executor.Threads() / atOnce);
    const auto    round = static_cast<double>(tile - tile % atOnce);
    SolveTogether(share, plan, batch.Tile(tile), progress.Part(round / count, Min((round + atOnce) / count, 1.0)));
  });
}

template ReadyFrames
MakeReady(cpu::Executor &, const Plan &, const AnyConstView &, Offset);
template std::vector<Agreement>
TryOn(cpu::Executor &,
      const Plan &,
      const ReadyFrames &,
      Offset,
      const std::vector<Trial> &,
      const std::vector<int> &,
      const Progress &);
template Findings
ReconstructOn(cpu::Executor &,
              const Plan &,
              const Frames &,
              Region,
              const View<ComplexFloat> &,
              Sweep &,
              const Progress &);
} // namespace cudamicroscopy::fpm
