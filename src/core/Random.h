// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Maths.h"

#include <cstdint>

namespace cudamicroscopy
{
/** Random numbers that depend only on a seed and a position, so any split of the work draws the same ones. */
class Random
{
public:
  HOST_DEVICE
  Random(std::uint64_t seed, std::uint64_t position)
    : m_State(Mix(Mix(seed) + position))
  {}

  /** Between 0 and 1, and never either. */
  HOST_DEVICE double
  Uniform()
  {
    m_State += 0x9e3779b97f4a7c15ULL;
    return (static_cast<double>(Mix(m_State) >> 12) + 0.5) * 0x1p-52;
  }

  HOST_DEVICE double
  Normal()
  {
    const double radius = std::sqrt(-2 * std::log(Uniform()));
    return radius * std::cos(2 * Pi * Uniform());
  }

  /** Exact up to a mean of 64; above, a normal with the Poisson's mean, variance and skew. */
  HOST_DEVICE double
  Poisson(double mean)
  {
    if (mean > 64)
    {
      const double z = Normal();
      return Max(std::rint(mean + std::sqrt(mean) * z + (z * z - 1) / 6), 0.0);
    }
    double count = 0;
    double term = std::exp(-mean);
    for (double rest = Uniform() - term; rest > 0 && term > 0; rest -= term)
    {
      term *= mean / ++count;
    }
    return count;
  }

private:
  /** The finaliser of SplitMix64. */
  HOST_DEVICE static std::uint64_t
  Mix(std::uint64_t x)
  {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ULL;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebULL;
    return x ^ (x >> 31);
  }

  std::uint64_t m_State;
};
} // namespace cudamicroscopy
