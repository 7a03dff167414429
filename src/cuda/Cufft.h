// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Fft.h"

#include <string>

/** cuFFT, opened on first use so that the library loads on machines without it. */
namespace cudamicroscopy::cuda
{
class Executor;

/** Why cuFFT cannot be opened, as a clause; empty if it can. */
std::string
WhyNoCufft();

void
Transform(const FftJob & job, Executor & executor);

void
ReleaseFftPlans();
} // namespace cudamicroscopy::cuda
