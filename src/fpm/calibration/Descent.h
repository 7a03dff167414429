// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/calibration/Judge.h"

/** The local search over an alignment's six numbers. */
namespace cudamicroscopy::fpm
{
/** Goes downhill on the frames within reach, counted in NAs, until the moves are shorter than the tolerance. That and
 * the first step are in units of about a hundredth of the NA. */
Alignment
Descend(const Judge & judge, Alignment start, double reach, double firstStep, double tolerance, bool recoverPupil);

/** Whether a number has reached the end of its range, so that the truth may lie beyond. */
bool
IsAtBounds(const Setup & stated, Alignment alignment);

/** Takes back each change that the frames hardly ask for. */
Alignment
Simplify(const Judge & judge, const Alignment & alignment, const Test & test);

/** The defocus that spreads the pupil's phase over half a turn, in micrometres. */
inline double
DepthOfFocusUm(const Setup & setup)
{
  return setup.wavelengthUm / Square(setup.objectiveNa);
}
} // namespace cudamicroscopy::fpm
