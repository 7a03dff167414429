// SPDX-License-Identifier: Apache-2.0
#include "cpu/Polar.h"

#include "core/Maths.h"
#include "cpu/Loops.h"

#include <algorithm>

namespace cudamicroscopy::cpu
{
namespace
{
/** std::atan2 to 1e-8, which is below a float's rounding. The library's does not vectorise. */
double
Angle(double y, double x)
{
  // The angle from the nearer axis, or from the diagonal if that is nearer, has a tangent within tan(pi / 8).
  const double low = Min(std::abs(x), std::abs(y));
  const double high = Max(std::abs(x), std::abs(y));
  const double diagonal = low > 0.41421356 * high ? 1 : 0;
  const double t = (low - diagonal * high) / (high + diagonal * low + 1e-300);
  const double q = t * t;
  const double series =
    1 -
    q * (1. / 3 -
         q * (1. / 5 - q * (1. / 7 - q * (1. / 9 - q * (1. / 11 - q * (1. / 13 - q * (1. / 15 - q * (1. / 17))))))));
  const double inOctant = t * series + diagonal * (Pi / 4);
  const double inQuadrant = std::abs(y) > std::abs(x) ? Pi / 2 - inOctant : inOctant;
  return std::copysign(std::copysign(1.0, x) < 0 ? Pi - inQuadrant : inQuadrant, y) + (x != x || y != y ? NAN : -0.0);
}
} // namespace

void
ToPolarPart(const std::complex<float> * values, Index count, bool angle, float * parts)
{
  const auto convert = [=](const auto & part) {
    Vectorized([=] {
      const auto * const numbers = reinterpret_cast<const float *>(values);
      INDEPENDENT_ITERATIONS
      for (Index i = 0; i < count; ++i)
      {
        parts[i] = static_cast<float>(part(numbers[2 * i], numbers[2 * i + 1]));
      }
    });
  };
  angle ? convert([](double re, double im) { return Angle(im, re); })
        : convert([](double re, double im) { return std::sqrt(re * re + im * im); });
}

void
ToPolarPart(const std::complex<double> * values, Index count, bool angle, double * parts)
{
  std::transform(
    values, values + count, parts, [&](const auto & value) { return angle ? std::arg(value) : std::abs(value); });
}
} // namespace cudamicroscopy::cpu
