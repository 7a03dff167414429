// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/AnyView.h"
#include "fpm/Parameters.h"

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

/** What the lattice shows of one frame, in intensity counts above the black level. */
struct FrameLevels
{
  /** The half-sample mode, since on a dense specimen the median is mostly signal. Under several LEDs, whose speckles
   * fill each other's gaps, so is the mode, and this is the darkest value. */
  double floor;
  double mean;
  double brightest;
};
using Survey = std::vector<FrameLevels>;

/** From the frames' values on the lattice, which it reorders. */
Survey
SurveySamples(const Setup & setup, const View<float> & samples, unsigned threads);

/** The same for frames that are not held whole. fetchRow(y) returns row y of every frame, in host memory. */
Survey
SurveyByRows(const Parameters &                         parameters,
             Extent                                     frames,
             unsigned                                   threads,
             const std::function<AnyConstView(Index)> & fetchRow);

/** The background of each frame, in intensity counts above the black level.
 *
 * A dark-field frame's is its floor. Other frames get the median of those. */
std::vector<double>
Backgrounds(const Setup & setup, Extent frames, const Survey & survey);

/** Refuses frames that should hold light and do not. */
void
RequireLitFrames(const Setup & setup, Extent frames, const Survey & survey);
} // namespace cudamicroscopy::fpm
