// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Maths.h"

namespace cudamicroscopy::fpm
{
/** Where a parabola through costs at -1, 0 and 1 is least, within a reach of 0. */
HOST_DEVICE inline double
ParabolaVertex(double before, double here, double after, double reach)
{
  const double slope = (after - before) / 2;
  return -slope / Max(before - 2 * here + after, std::abs(slope) / reach + 1e-30);
}
} // namespace cudamicroscopy::fpm
