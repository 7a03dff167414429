// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Maths.h"

namespace cudamicroscopy
{
/** A complex number for both back ends, laid out as std::complex and aligned for one load. */
template <typename T>
struct alignas(2 * sizeof(T)) Complex
{
  Complex() = default;
  Complex(const Complex &) = default;
  HOST_DEVICE constexpr Complex(T real, T imaginary)
    : re(real)
    , im(imaginary)
  {}

#ifdef __CUDA_ARCH__
  Complex &
  operator=(const Complex &) = default;
#else
  /** GCC does not vectorise a loop that copies a whole struct. */
  constexpr Complex &
  operator=(const Complex & other)
  {
    re = other.re;
    im = other.im;
    return *this;
  }
#endif

  T re;
  T im;
};

using ComplexFloat = Complex<float>;
using ComplexDouble = Complex<double>;

template <typename T>
HOST_DEVICE constexpr Complex<T>
operator+(const Complex<T> & a, const Complex<T> & b)
{
  return { a.re + b.re, a.im + b.im };
}

template <typename T>
HOST_DEVICE constexpr Complex<T>
operator-(const Complex<T> & a, const Complex<T> & b)
{
  return { a.re - b.re, a.im - b.im };
}

template <typename T>
HOST_DEVICE constexpr Complex<T>
operator*(const Complex<T> & a, const Complex<T> & b)
{
  return { a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re };
}

template <typename T>
HOST_DEVICE constexpr Complex<T>
operator*(const Complex<T> & a, T b)
{
  return { a.re * b, a.im * b };
}

template <typename T>
HOST_DEVICE constexpr Complex<T>
Conjugate(const Complex<T> & a)
{
  return { a.re, -a.im };
}

/** The squared modulus. */
template <typename T>
HOST_DEVICE constexpr T
Norm(const Complex<T> & a)
{
  return a.re * a.re + a.im * a.im;
}

template <typename T>
HOST_DEVICE T
Abs(const Complex<T> & a)
{
  return std::sqrt(Norm(a));
}

template <typename T>
HOST_DEVICE T
Arg(const Complex<T> & a)
{
  return std::atan2(a.im, a.re);
}

/** exp(2 pi i turns). */
HOST_DEVICE inline ComplexDouble
Phasor(double turns)
{
  const double angle = 2 * Pi * (turns - std::rint(turns));
  return { std::cos(angle), std::sin(angle) };
}

/** exp(2 pi i turns), to 5e-7. */
HOST_DEVICE inline ComplexFloat
Phasor(float turns)
{
#ifdef __CUDA_ARCH__
  ComplexFloat result;
  sincospif(2 * turns, &result.im, &result.re);
  return result;
#else
  // Taylor series of the half angle, which lies within pi / 2: the library's sine does not vectorise.
  const float a = float(Pi) * (turns - std::rint(turns));
  const float q = a * a;
  const float s =
    a * (1 + q * (-1.F / 6 + q * (1.F / 120 + q * (-1.F / 5040 + q * (1.F / 362880 - q * (1.F / 39916800))))));
  const float c =
    1 +
    q * (-0.5F + q * (1.F / 24 + q * (-1.F / 720 + q * (1.F / 40320 + q * (-1.F / 3628800 + q * (1.F / 479001600))))));
  return { c * c - s * s, 2 * s * c };
#endif
}

/** exp(2 pi i turns) in either precision, for more whole turns than a float could hold beside the fraction. */
template <typename T>
HOST_DEVICE Complex<T>
            PhasorAs(double turns)
{
  return Phasor(static_cast<T>(turns - std::rint(turns)));
}
} // namespace cudamicroscopy
