// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Context.h"
#include "core/Pieces.h"

namespace cudamicroscopy::median
{
/** What a window holds beyond the image's edge. CudaMedianImageFilter documents each. */
enum class Border
{
  Extend,
  Zero,
  Shrink,
  Discard
};

struct Parameters
{
  Offset radius{ 1, 1, 0 };
  Border border = Border::Extend;
};

constexpr Index MostSamples = Index{ 1 } << 24;

/** Refuses a negative radius, and a window of more than MostSamples. */
void
Validate(const Parameters & parameters);

/** Fills the output with exact medians. It has the input's pixel type, any but complex, and does not overlap it. */
void
Median(Context & context, const Parameters & parameters, const Neighborhood & pixels);
} // namespace cudamicroscopy::median
