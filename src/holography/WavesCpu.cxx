// SPDX-License-Identifier: Apache-2.0
#include "cpu/Loops.h"
#include "holography/Frames.hxx"
#include "holography/FresnelTransform.hxx"
#include "holography/OffAxis.hxx"
#include "holography/Transfer.hxx"

namespace cudamicroscopy::holography
{
template Totals
LoadField(cpu::Executor &, const AnyConstView &, const char *, const AnyView &);
template void
RunOn(cpu::Executor &, const FresnelTransformJob &, const Progress &);
template void
RunOn(cpu::Executor &, const OffAxisJob &, const Progress &);
template void
RunOn(cpu::Executor &, const TransferJob &, const Progress &);
} // namespace cudamicroscopy::holography
