// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Complex.h"
#include "fpm/Plan.h"

namespace cudamicroscopy::fpm
{
/** What a solved tile says about its constant phase, which the frames do not fix. */
struct PhaseLink
{
  ComplexFloat mean; // the sum of its field
  ComplexFloat left; // the sum over the overlap of the neighbour's field times the conjugate of its own
  ComplexFloat above;

  HOST_DEVICE PhaseLink
  operator+(const PhaseLink & other) const
  {
    return { mean + other.mean, left + other.left, above + other.above };
  }
};

/** The unit factors that bring one row of tiles into phase with its neighbours. links holds rows of columns.
 *
 * Each tile starts with its mean phase at zero, then takes the mean of its own and its neighbours' opinions, PhaseRing
 * times along each axis. So nothing farther than PhaseRing matters, and a piece of the image equals the whole. */
std::vector<ComplexFloat>
MatchPhases(const std::vector<std::vector<PhaseLink>> & links, Index row);
} // namespace cudamicroscopy::fpm
