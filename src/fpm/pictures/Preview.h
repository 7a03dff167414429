// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/AnyView.h"
#include "fpm/pictures/Canvas.h"
#include "fpm/setup/Setup.h"

namespace cudamicroscopy::fpm
{
/** The most camera pixels that a preview shows along an axis. */
constexpr Index PreviewPixels = 192;

constexpr Index  PreviewPanel = 3 * PreviewPixels;
constexpr Index  PreviewMargin = 32;
constexpr Extent PreviewSize{ 3 * PreviewPanel + 4 * PreviewMargin, 2 * PreviewPanel + 3 * PreviewMargin };

/** Draws six panels from the same part of the frames and of their reconstruction, whose centre is at centreMm on the
 * sample. All is in host memory. */
void
DrawPreview(const Setup &                    setup,
            Pair                             centreMm,
            const AnyConstView &             frames,
            const View<const ComplexFloat> & field,
            const View<const ComplexFloat> & pupil,
            const View<Rgb> &                picture);
} // namespace cudamicroscopy::fpm
