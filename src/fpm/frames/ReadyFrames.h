// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/Plan.h"

namespace cudamicroscopy::fpm
{
/** Frames where the solvers can read them. */
struct ReadyFrames
{
  AnyConstView          view;
  std::shared_ptr<void> owner;
  /** The setup's saturation level, or the greatest value of the camera's pixel type. */
  float saturation;

  TileShape
  Shape(const Plan & plan) const
  {
    TileShape shape = plan.shape;
    shape.saturation = saturation;
    return shape;
  }
};

/** Fetches and checks the part of the recording that starts at corner. Dark frames take the place of the black level,
 * and hot pixels become infinite. ReadyFrames.hxx defines it. */
template <typename TExecutor>
ReadyFrames
MakeReady(TExecutor & executor, const Plan & plan, const AnyConstView & part, Offset corner);
} // namespace cudamicroscopy::fpm
