// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/Parameters.h"
#include "fpm/solvers/SequentialMaths.h"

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

/** The most weight for frames lit from near the NA's edge; it falls to 0 at the edge itself. They hold the most about
 * the slow phase, but at full weight their errors wreck it. The feature-domain solver heeds only signs, so it must
 * leave them out. */
constexpr float
EdgeWeight(Solver solver)
{
  return solver == Solver::Sequential ? 0.3F : 0;
}

/** Fills one tile's steps in host memory. Without an edge weight, all frames count in full. */
void
WriteSteps(const Setup &               setup,
           const std::vector<double> & backgrounds,
           std::optional<float>        edgeWeight,
           const TileShape &           shape,
           Pair                        pointMm,
           const std::vector<int> &    order,
           const View<Step> &          steps);

/** The frequency of a step's light, in bins. */
Pair
ShiftOf(const TileShape & shape, const Step & step);

void
SetShift(const TileShape & shape, Pair shift, Step & step);

/** The schedule for tiles that visit this many frames. */
std::vector<sequential::Epoch>
SequentialEpochs(const Parameters & parameters, int frames);
} // namespace cudamicroscopy::fpm
