// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Portable.h"

#include <cmath>

namespace cudamicroscopy
{
constexpr double Pi = 3.14159265358979323846;

template <typename T>
HOST_DEVICE constexpr T
Min(T a, T b)
{
  return b < a ? b : a;
}

template <typename T>
HOST_DEVICE constexpr T
Max(T a, T b)
{
  return a < b ? b : a;
}

template <typename T>
HOST_DEVICE constexpr T
Clamp(T value, T low, T high)
{
  return Min(Max(value, low), high);
}

template <typename T>
HOST_DEVICE constexpr T
Square(T value)
{
  return value * value;
}

template <typename T>
HOST_DEVICE constexpr T
DivideRoundingUp(T a, T b)
{
  return (a + b - 1) / b;
}

/** False for NaN and the infinities; unlike std::isfinite, it vectorises and takes integers. */
template <typename T>
HOST_DEVICE constexpr bool
IsFinite(T value)
{
  return value * T(0) == T(0);
}

HOST_DEVICE inline float
InverseSqrt(float value)
{
#ifdef __CUDA_ARCH__
  return rsqrtf(value);
#else
  return 1.0F / std::sqrt(value);
#endif
}

/** The signed frequency, in bins, at an index of an n-point DFT: 0, 1, ..., -2, -1. */
template <typename T>
HOST_DEVICE constexpr T
SignedBin(T index, T n)
{
  return 2 * index < n ? index : index - n;
}

/** The index of an n-point DFT that holds a signed frequency from -n to n - 1. */
template <typename T>
HOST_DEVICE constexpr T
BinIndex(T bin, T n)
{
  return bin < 0 ? bin + n : bin;
}

/** Operators for Reduce. */
struct Sum
{
  template <typename T>
  HOST_DEVICE T
  operator()(const T & a, const T & b) const
  {
    return a + b;
  }
};

struct Maximum
{
  template <typename T>
  HOST_DEVICE T
  operator()(const T & a, const T & b) const
  {
    return Max(a, b);
  }
};
} // namespace cudamicroscopy
