// SPDX-License-Identifier: Apache-2.0
#include "cuda/Loops.cuh"
#include "spectral/Deconvolve.hxx"

namespace cudamicroscopy::spectral
{
template Index
SubtractContinuumOn(cuda::Executor &, const CubeParameters &, const Cube &, const Progress &);
template Index
DeconvolveOn(cuda::Executor &, const CubeParameters &, const std::vector<double> &, const Cube &, const Progress &);
} // namespace cudamicroscopy::spectral
