// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/AnyView.h"
#include "core/Context.h"
#include "fpm/Plan.h"

namespace cudamicroscopy::fpm
{
struct Calibration
{
  Setup                    setup;
  std::vector<std::string> changes;
  /** The geometric mean, over the frames tried, of the share of the amplitude that a short solve cannot explain. */
  double residualBefore;
  double residualAfter;
};

/** The pixels that a calibration reads: the middle of a region of the frames, widened to hold a tile. */
Region
CalibrationPixels(Region region, Extent frames);

/** Corrects the setup from a part of the frames, in host memory, that starts at corner. Of the plan's parameters it
 * takes the setup, the tile size and those that clean the frames. Refuses frames that no geometry near the setup
 * explains. */
Calibration
Calibrate(Context & context, const Plan & plan, const AnyConstView & part, Offset corner, bool negate);
} // namespace cudamicroscopy::fpm
