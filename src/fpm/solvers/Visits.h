// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/Parameters.h"
#include "fpm/solvers/TileShape.h"

/** The order in which a tile visits the frames, and where their windows lie. */
namespace cudamicroscopy::fpm
{
/** All frames, from the most central outwards as a point of the sample sees them. Multiplexed frames keep the order of
 * the optical axis, since tiles that are solved together must agree on the number of LEDs at each visit. */
std::vector<int>
VisitOrder(const Setup & setup, Pair pointMm);

/** Batch::ledCounts for an order. */
std::vector<int>
LedCounts(const Setup & setup, const std::vector<int> & order);

/** Fills one tile's visits in host memory.
 *
 * Without an edge weight, all frames count in full. With one, that is the most weight for a frame lit from near the
 * aperture's rim, falling to 0 at the rim itself, and such a frame spares the lowest frequencies. */
void
WriteVisits(const Setup &            setup,
            std::optional<float>     edgeWeight,
            const TileShape &        shape,
            Pair                     pointMm,
            const std::vector<int> & order,
            const View<LedVisit> &   visits);

/** The frequency of a visit's light, in bins. */
HOST_DEVICE inline Pair
ShiftOf(const TileShape & shape, const LedVisit & visit)
{
  const Index middleX = shape.spectrum.x / 2 - visit.left;
  const Index middleY = shape.spectrum.y / 2 - visit.top;
  return { static_cast<double>(middleX) - visit.centreX, static_cast<double>(middleY) - visit.centreY };
}

HOST_DEVICE inline void
SetShift(const TileShape & shape, Pair shift, LedVisit & visit)
{
  const Index middleX = shape.window.x / 2 + std::lround(shift[0]);
  const Index middleY = shape.window.y / 2 + std::lround(shift[1]);
  visit.left = static_cast<int>(shape.spectrum.x / 2 - middleX);
  visit.top = static_cast<int>(shape.spectrum.y / 2 - middleY);
  visit.centreX = static_cast<float>(static_cast<double>(middleX) - shift[0]);
  visit.centreY = static_cast<float>(static_cast<double>(middleY) - shift[1]);
}
} // namespace cudamicroscopy::fpm
