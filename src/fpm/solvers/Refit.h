// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/solvers/Batch.h"

#include <array>

/** Corrections to the steps of tiles, from how well their frames agree with the model. All is in host memory, and
 * agreements are as FrameModel::Compare gives them. */
namespace cudamicroscopy::fpm
{
/** Brings each frame's brightness to the model's, and keeps each tile's own. */
void
RefitGains(const std::vector<Agreement> & agreements, const View<const Step> & stated, const View<Step> & steps);

/** Moves the LEDs in one slot towards the best fit. around is for a bin to the left, right, up and down. */
void
RefitDirections(const TileShape &                             shape,
                int                                           slot,
                const std::vector<Agreement> &                agreements,
                const std::array<std::vector<Agreement>, 4> & around,
                const View<const Step> &                      stated,
                const View<Step> &                            steps);
} // namespace cudamicroscopy::fpm
