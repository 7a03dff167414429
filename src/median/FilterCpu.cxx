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
  const bool isFull = job.border != Border::Shrink;
  if (isFull && FilterByDirectNetwork(executor, job, progress))
  {
    return;
  }
  const double network = isFull ? NetworkSeconds(job) : HUGE_VAL;
  const double histograms = isFull ? HistogramSeconds(job) : HUGE_VAL;
  const double ranks = RankSeconds(job);
  if (network < Min(histograms, ranks))
  {
    FilterByNetwork(executor, job, progress);
  }
  else if (histograms < ranks)
  {
    FilterByHistograms(executor, job, progress);
  }
  else
  {
    FilterByRanks(executor, job, progress);
  }
}
} // namespace cudamicroscopy::median
