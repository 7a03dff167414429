// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Progress.h"
#include "fpm/Plan.h"
#include "fpm/frames/ReadyFrames.h"

/** Small solves that compare setups by how well each explains the same frames. */
namespace cudamicroscopy::fpm
{
/** A setup, to be tried on the tile with this corner in the frames that were made ready. */
struct Trial
{
  Setup  setup;
  Corner corner;
};

/** Solves each trial from the frames of the order, all at full weight, and returns how they agree, trial by trial.
 *
 * The plan gives the shape, the epochs and the backgrounds, so the trials must share their NA. origin is where the
 * frames lie in the whole recording. Trials.hxx defines it. */
template <typename TExecutor>
std::vector<Agreement>
TryOn(TExecutor &                executor,
      const Plan &               plan,
      const ReadyFrames &        frames,
      Offset                     origin,
      const std::vector<Trial> & trials,
      const std::vector<int> &   order,
      const Progress &           progress);
} // namespace cudamicroscopy::fpm
