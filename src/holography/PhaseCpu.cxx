// SPDX-License-Identifier: Apache-2.0
#include "cpu/Loops.h"
#include "holography/Demodulate.hxx"
#include "holography/PhaseShifting.hxx"
#include "holography/Unwrap.hxx"

namespace cudamicroscopy::holography
{
template void
RunOn(cpu::Executor &, DemodulationJob &, const Progress &);
template void
RunOn(cpu::Executor &, const PhaseShiftingJob &, const Progress &);
template void
RunOn(cpu::Executor &, UnwrapJob &, const Progress &);
} // namespace cudamicroscopy::holography
