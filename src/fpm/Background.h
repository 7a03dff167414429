// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/AnyView.h"
#include "fpm/Setup.h"

#include <functional>

namespace cudamicroscopy::fpm
{
/** The pixels that stand for a whole frame: an even lattice, anchored to the whole image. */
struct Lattice
{
  explicit Lattice(Extent frames);

  HOST_DEVICE Index
  Column(Index i) const
  {
    return (2 * i + 1) * whole.x / (2 * size.x);
  }
  HOST_DEVICE Index
  Row(Index i) const
  {
    return (2 * i + 1) * whole.y / (2 * size.y);
  }

  Extent whole;
  Extent size;
};

inline void
RequireFinite(bool isFinite, Index frame)
{
  Require(isFinite, "Frame ", frame + 1, " holds NaN or infinity; replace those pixels.");
}

/** The densest point of the values, found by halving to the narrowest half again and again. Sorts them. */
double
HalfSampleMode(float * begin, float * end);

/** The background of each frame, in intensity counts above the black level, from the frames' values on the lattice.
 *
 * A dark-field frame's is its half-sample mode, since on a dense specimen its median is mostly signal. Other frames
 * get the median of those. Refuses frames that should hold light and do not. Reorders the samples. */
std::vector<double>
BackgroundsFromSamples(const Setup & setup, Extent frames, const View<float> & samples, unsigned threads);

/** The same for frames that are not held whole. fetchRow(y) returns row y of every frame, in host memory. */
std::vector<double>
EstimateBackgroundsByRows(const Setup &                              setup,
                          Extent                                     frames,
                          unsigned                                   threads,
                          const std::function<AnyConstView(Index)> & fetchRow);
} // namespace cudamicroscopy::fpm
