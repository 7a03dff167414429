// SPDX-License-Identifier: Apache-2.0
#include "cpu/Loops.h"
#include "spectral/Deconvolve.hxx"

namespace cudamicroscopy::spectral
{
template Index
SubtractContinuumOn(cpu::Executor &, const CubeParameters &, const Cube &, const Progress &);
template Index
DeconvolveOn(cpu::Executor &, const CubeParameters &, const std::vector<double> &, const Cube &, const Progress &);
} // namespace cudamicroscopy::spectral
