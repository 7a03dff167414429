// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Fft.h"

/** The only code that knows FFTW, which is under the GPL: replace Fftw.cxx to use another library. */
namespace cudamicroscopy::cpu
{
/** Transforms count adjacent arrays of rows by columns, in place, on the calling thread. */
void
TransformInPlace(ComplexFloat * data, Index columns, Index rows, Index count, FftDirection direction);
void
TransformInPlace(ComplexDouble * data, Index columns, Index rows, Index count, FftDirection direction);

void
ReleaseFftPlans();
} // namespace cudamicroscopy::cpu
