// SPDX-License-Identifier: Apache-2.0
#include "cpu/Loops.h"
#include "fpm/solvers/sequential/Passes.hxx"

namespace cudamicroscopy::fpm
{
template void
RunEpochs(cpu::Executor &, const Batch &, const std::vector<sequential::Epoch> &, bool, const Progress &);
template void
AddGradients(cpu::Executor &, const Batch &, const sequential::Gradients &, bool);
template void
CompareFrames(cpu::Executor &, const Batch &, Nudge, View<Agreement>, bool);
} // namespace cudamicroscopy::fpm
