// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Portable.h"

#include <cmath>

namespace cudamicroscopy
{
constexpr double Pi = 3.14159265358979323846;
constexpr double Degree = Pi / 180;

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

/** a / b, for whole numbers too. */
template <typename TA, typename TB>
HOST_DEVICE constexpr double
Ratio(TA a, TB b)
{
  return static_cast<double>(a) / static_cast<double>(b);
}

/** Rises from 0 to 1 as t does, with no slope at either end. */
template <typename T>
HOST_DEVICE constexpr T
SmoothStep(T t)
{
  return t * t * (3 - 2 * t);
}

/** False for NaN and the infinities; unlike std::isfinite, it vectorises and takes integers. */
template <typename T>
HOST_DEVICE constexpr bool
IsFinite(T value)
{
  return value * T(0) == T(0);
}

/** These three are for values that are never NaN, which the GPU compares in fewer instructions. */
HOST_DEVICE inline float
FastClampToUnit(float value)
{
#ifdef __CUDA_ARCH__
  return __saturatef(value);
#else
  return Clamp(value, 0.0F, 1.0F);
#endif
}

HOST_DEVICE inline float
FastMin(float a, float b)
{
#ifdef __CUDA_ARCH__
  return fminf(a, b);
#else
  return Min(a, b);
#endif
}

HOST_DEVICE inline float
FastMax(float a, float b)
{
#ifdef __CUDA_ARCH__
  return fmaxf(a, b);
#else
  return Max(a, b);
#endif
}

/** These three are one instruction each on the GPU, good to 2 units in the last place, and take denormals for 0. */
HOST_DEVICE inline float
InverseSqrt(float value)
{
#ifdef __CUDA_ARCH__
  asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
#else
  return 1.0F / std::sqrt(value);
#endif
}

HOST_DEVICE inline float
FastSqrt(float value)
{
#ifdef __CUDA_ARCH__
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
#else
  return std::sqrt(value);
#endif
}

HOST_DEVICE inline float
FastDivide(float dividend, float divisor)
{
#ifdef __CUDA_ARCH__
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(divisor));
  return dividend * divisor;
#else
  return dividend / divisor;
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
