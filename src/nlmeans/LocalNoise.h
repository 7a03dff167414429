// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "nlmeans/Blocks.h"
#include "nlmeans/Plan.h"

/** Noise that varies smoothly across an image, as in parallel MRI or after flat-field correction.
 *
 * Each node of the NoiseGrid reads sigma off the flattest third of the blocks around it. Noise is white and texture is
 * not, so a node counts for less the more energy those blocks have at middle frequencies beside high ones, and then
 * takes its sigma from its neighbours. */
namespace cudamicroscopy::nlmeans
{
/** Sigma at each node; zeros if no block has any noise. */
std::vector<double>
FindLocalSigmas(const Plan & plan, const std::vector<RankedBlock> & blocks);

/** A warning if the nodes that see noise alone clearly disagree; otherwise empty. */
std::string
DoubtUniformNoise(const Plan & plan, const std::vector<RankedBlock> & blocks);
} // namespace cudamicroscopy::nlmeans
