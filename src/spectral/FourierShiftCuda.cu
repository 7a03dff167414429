// SPDX-License-Identifier: Apache-2.0
#include "cuda/Loops.cuh"
#include "spectral/FourierShift.hxx"

namespace cudamicroscopy::spectral
{
template void
FourierShiftOn(cuda::Executor &, const ShiftParameters &, const AnyConstView &, const AnyView &, const Progress &);
}
