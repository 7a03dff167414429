// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Complex.h"
#include "core/Context.h"
#include "fpm/pictures/Canvas.h"
#include "fpm/pictures/Warp.h"

namespace cudamicroscopy::fpm
{
/** Red, green and blue. Their sizes may differ, but they cover the same field from the same first sample. */
using Channels = std::array<View<const ComplexFloat>, 3>;

/** Draws the fields in a picture, and returns how each was moved. FourierPtychographyColorImageFilter has the formula.
 */
std::array<Warp, 3>
ComposeColor(Context & context, const Channels & fields, bool align, const View<Rgb> & picture);

/** The same on a given back end; Color.hxx defines it. */
template <typename TExecutor>
std::array<Warp, 3>
ComposeColorOn(TExecutor &       executor,
               const Channels &  fields,
               bool              align,
               const View<Rgb> & picture,
               const Progress &  progress);
} // namespace cudamicroscopy::fpm
