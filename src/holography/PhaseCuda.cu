// SPDX-License-Identifier: Apache-2.0
#include "cuda/Loops.cuh"
#include "holography/Demodulate.hxx"
#include "holography/PhaseShifting.hxx"
#include "holography/Unwrap.hxx"

namespace cudamicroscopy::holography
{
template void
RunOn(cuda::Executor &, DemodulationJob &, const Progress &);
template void
RunOn(cuda::Executor &, const PhaseShiftingJob &, const Progress &);
template void
RunOn(cuda::Executor &, UnwrapJob &, const Progress &);
} // namespace cudamicroscopy::holography
