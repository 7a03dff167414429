// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/View.h"

/** Frames taken with no light: one for each frame of the recording, or any other number to average. */
namespace cudamicroscopy::fpm
{
/** An empty view fits any recording. */
void
RequireDarkFramesFit(const View<const float> & darkFrames, Extent frames);

/** A dense part of them in host memory, with one slice or one for each frame. part.z counts the frames. */
Array<float>
DarkLevels(const View<const float> & darkFrames, Offset corner, Extent part);
} // namespace cudamicroscopy::fpm
