// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Complex.h"
#include "core/View.h"

namespace cudamicroscopy
{
/** The sign of the exponent. Neither direction is normalised. */
enum class FftDirection
{
  Forward = -1,
  Inverse = 1
};

enum class FftAxes
{
  X,
  Y,
  XY
};

/** Transforms of every slice of a dense array, in place or not. */
struct FftJob
{
  const void * input;
  void *       output;
  Extent       size;
  bool         isDouble;
  FftDirection direction;
  FftAxes      axes;
};

/** The smallest size from n up with no prime factor above 7, at which both FFT libraries are fast. */
constexpr Index
FastFftSize(Index n)
{
  for (n = Max<Index>(n, 1);; ++n)
  {
    Index rest = n;
    for (const Index factor : { 2, 3, 5, 7 })
    {
      while (rest % factor == 0)
      {
        rest /= factor;
      }
    }
    if (rest == 1)
    {
      return n;
    }
  }
}
} // namespace cudamicroscopy
