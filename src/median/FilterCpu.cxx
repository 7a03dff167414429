// SPDX-License-Identifier: Apache-2.0
#include "median/CostCpu.h"
#include "median/Methods.h"

namespace cudamicroscopy::median
{
PieceLimits
LimitsOf(const cpu::Executor & /*executor*/, const Job & job)
{
  return { job.radius, {}, Index{ 1 } << 30 };
}

void
Filter(cpu::Executor & executor, const Job & job, const Progress & progress)
{
  if (job.border != Border::Shrink && NetworkSeconds(job) < RankSeconds(job))
  {
    FilterByNetwork(executor, job, progress);
  }
  else
  {
    FilterByRanks(executor, job, progress);
  }
}
} // namespace cudamicroscopy::median
