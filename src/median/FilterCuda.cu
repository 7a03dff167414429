// SPDX-License-Identifier: Apache-2.0
#include "median/Methods.h"

namespace cudamicroscopy::median
{
PieceLimits
LimitsOf(const cuda::Executor & /*executor*/, const Job & job)
{
  // Short pieces keep the job easy to stop, and a slow card within a display's watchdog.
  const Index mostPairs = Index{ 1 } << (job.shape == Shape::Box ? 40 : 37);
  PieceLimits limits{ job.radius, {}, Clamp<Index>(mostPairs / job.Window().Count(), mostPairs >> 23, 1 << 28) };
  if (!HasPlainNetwork(job))
  {
    limits.workspaceBytes = [job](Extent size) { return RankWorkspaceBytes(job, size); };
  }
  return limits;
}

void
Filter(cuda::Executor & executor, const Job & job, const Progress & progress)
{
  const Index bytes = SizeOf(job.input.type);
  const auto  tiled = bytes == 8   ? FilterByTiledNetwork<8>
                      : bytes == 4 ? FilterByTiledNetwork<4>
                                   : FilterByTiledNetwork<2>;
  // Compiling takes seconds, once, which a small job would never win back.
  constexpr Index worthCompiling = 1 << 20;
  const bool      compiles = job.isResident && job.output.size.Count() >= worthCompiling;
  const bool      done = job.border != Border::Shrink && ((job.shape == Shape::Box && tiled(executor, job)) ||
                                                     (compiles && FilterByCompiledNetwork(executor, job)));
  if (!done && !FilterByPlainNetwork(executor, job))
  {
    FilterByRanks(executor, job, progress);
  }
}
} // namespace cudamicroscopy::median
