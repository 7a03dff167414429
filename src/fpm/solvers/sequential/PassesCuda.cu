// SPDX-License-Identifier: Apache-2.0
#include "cuda/Loops.cuh"
#include "fpm/solvers/sequential/Passes.hxx"

namespace cudamicroscopy::fpm
{
template void
RunEpochs(cuda::Executor &, const Batch &, const std::vector<sequential::Epoch> &, bool, const Progress &);
template void
AddGradients(cuda::Executor &, const Batch &, const sequential::Gradients &, bool);
template void
CompareFrames(cuda::Executor &, const Batch &, Nudge, View<Agreement>, bool);
} // namespace cudamicroscopy::fpm
