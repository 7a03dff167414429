// SPDX-License-Identifier: Apache-2.0
#include "cuda/Loops.cuh"
#include "fpm/simulation/Simulate.hxx"

namespace cudamicroscopy::fpm
{
template void
SimulateOn(cuda::Executor &,
           const SimulationParameters &,
           const View<const ComplexFloat> &,
           const AnyView &,
           const Progress &);
}
