// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "nlmeans/Blocks.h"
#include "nlmeans/Plan.h"

namespace cudamicroscopy::nlmeans
{
/** The noise as the parameters give it, with what they leave open estimated from the image's blocks, which are
 * otherwise not sampled.
 *
 * The blocks with the least energy at low frequencies are taken as flat, and the noise is read off their other
 * frequencies, which that choice does not bias (Ponomarenko et al., 2007). */
Noise
FindNoise(const Plan & plan, const std::function<BlockSample(std::size_t most)> & sampleBlocks);
} // namespace cudamicroscopy::nlmeans
