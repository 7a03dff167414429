// SPDX-License-Identifier: Apache-2.0
#include "cpu/Loops.h"
#include "fpm/simulation/Simulate.hxx"

namespace cudamicroscopy::fpm
{
template void
SimulateOn(cpu::Executor &,
           const SimulationParameters &,
           const View<const ComplexFloat> &,
           const AnyView &,
           const Progress &);
}
