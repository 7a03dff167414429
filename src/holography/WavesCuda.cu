// SPDX-License-Identifier: Apache-2.0
#include "cuda/Loops.cuh"
#include "holography/Frames.hxx"
#include "holography/FresnelTransform.hxx"
#include "holography/OffAxis.hxx"
#include "holography/Transfer.hxx"

namespace cudamicroscopy::holography
{
template Totals
LoadField(cuda::Executor &, const AnyConstView &, const char *, const AnyView &);
template void
RunOn(cuda::Executor &, const FresnelTransformJob &, const Progress &);
template void
RunOn(cuda::Executor &, const OffAxisJob &, const Progress &);
template void
RunOn(cuda::Executor &, const TransferJob &, const Progress &);
} // namespace cudamicroscopy::holography
