// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/View.h"

#include <complex>

namespace cudamicroscopy::cpu
{
/** The modulus, or else the angle, of each value, on the calling thread. */
void
ToPolarPart(const std::complex<float> * values, Index count, bool angle, float * parts);
void
ToPolarPart(const std::complex<double> * values, Index count, bool angle, double * parts);
} // namespace cudamicroscopy::cpu
