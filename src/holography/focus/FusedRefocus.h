// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Complex.h"
#include "cuda/Executor.h"

/** Refocusing in two kernels: transfer function and column FFTs, then row FFTs and modulus. With cuFFT it takes four.
 */
namespace cudamicroscopy::holography
{
/** amplitudes(z) = |inverse FFT of spectrum exp(-2 pi i distances(z) lags)|. lags has the rows with fy >= 0; work is as
 * large as amplitudes; all are dense.
 *
 * Returns false, having done nothing, unless each side is a power of two from 256 to 4096 or suits RefocusMixed. */
bool
RefocusFused(cuda::Executor &   executor,
             View<ComplexFloat> spectrum,
             View<float>        lags,
             View<const float>  distances,
             View<ComplexFloat> work,
             View<float>        amplitudes);

/** The same for sides that are a product of three factors of up to 20, as those of most cameras are. */
bool
RefocusMixed(cuda::Executor &   executor,
             View<ComplexFloat> spectrum,
             View<float>        lags,
             View<const float>  distances,
             View<ComplexFloat> work,
             View<float>        amplitudes);
} // namespace cudamicroscopy::holography
