// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cpu/Executor.h"
#include "cuda/Executor.h"
#include "spectral/Cube.h"

namespace cudamicroscopy::spectral
{
/** Spectra in an executor's Home(). The output may be the input. */
template <typename T>
struct Spectra
{
  View<const double>       wavelengths;
  View<const T>            input;
  View<const std::uint8_t> mask;
  View<T>                  output;

  /** NaN where it is masked. */
  HOST_DEVICE T
  Sample(Index x, Index y, Index z) const
  {
    return mask.data == nullptr || mask(x, y, z) != 0 ? input(x, y, z) : static_cast<T>(NAN);
  }
};

/** Writes each spectrum less its fit, and returns how many could not be fitted. */
template <typename T>
Index
SubtractFits(cpu::Executor & executor, const FitParameters & parameters, const Spectra<T> & spectra);
template <typename T>
Index
SubtractFits(cuda::Executor & executor, const FitParameters & parameters, const Spectra<T> & spectra);
} // namespace cudamicroscopy::spectral
