// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Fft.h"

/** What an FFT library does for the CPU back end, on the calling thread. The build takes PocketFft.cxx or Fftw.cxx.
 *
 * T is float or double. The views are one slice of one size, and may be the same. */
namespace cudamicroscopy::cpu
{
/** A task should have a multiple of this many rows or columns. */
constexpr Index FftLinesAtOnce = 16;

/** The views are dense. */
template <typename T>
void
TransformRows(const View<const Complex<T>> & input, const View<Complex<T>> & output, FftDirection direction);

template <typename T>
void
TransformColumns(const View<const Complex<T>> & input, const View<Complex<T>> & output, FftDirection direction);

void
ReleaseFftPlans();
} // namespace cudamicroscopy::cpu
