// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli/Job.h"

namespace cudamicroscopy::cli
{
/** The image of --mask as bytes. Any value but 0 and NaN becomes 1, whatever the pixel type. */
Raster
ReadMask(Job & job);
} // namespace cudamicroscopy::cli
