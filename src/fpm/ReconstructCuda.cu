// SPDX-License-Identifier: Apache-2.0
#include "cuda/Loops.cuh"
#include "fpm/calibration/Trials.hxx"

namespace cudamicroscopy::fpm
{

template <>
void
SolveBatch(cuda::Executor & executor, const Plan & plan, const Batch & batch, const Progress & progress)
{
  SolveTogether(executor, plan, batch, progress);
}

template ReadyFrames
MakeReady(cuda::Executor &, const Plan &, const AnyConstView &, Offset);
template std::vector<Agreement>
TryOn(cuda::Executor &,
      const Plan &,
      const ReadyFrames &,
      Offset,
      const std::vector<Trial> &,
      const std::vector<int> &,
      const Progress &);
template Findings
ReconstructOn(cuda::Executor &,
              const Plan &,
              const Frames &,
              Region,
              const View<ComplexFloat> &,
              Sweep &,
              const Progress &);
} // namespace cudamicroscopy::fpm
