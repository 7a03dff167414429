// SPDX-License-Identifier: Apache-2.0
#include "cpu/Loops.h"
#include "spectral/FourierShift.hxx"

namespace cudamicroscopy::spectral
{
template void
FourierShiftOn(cpu::Executor &, const ShiftParameters &, const AnyConstView &, const AnyView &, const Progress &);
}
