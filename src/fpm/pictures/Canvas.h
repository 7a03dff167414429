// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/View.h"

#include <array>
#include <functional>
#include <string>

/** Drawing on pictures in host memory. Positions are in pixels, and what falls outside is cut off. */
namespace cudamicroscopy::fpm
{
using Rgb = std::array<std::uint8_t, 3>;

/** Black at 0 to white at 1. */
Rgb
Grey(double level);

/** A wheel of colours for angles in radians, pale at 0 and darkest at pi. */
Rgb
PhaseColor(double angle);

/** Enlarges or averages an image of this size to fit the middle of the canvas, and colours its values. */
void
DrawImage(const View<Rgb> & canvas, const View<const float> & image, const std::function<Rgb(double)> & color);

/** Fills the pixels between two radii. */
void
DrawRing(const View<Rgb> & canvas, double x, double y, double inner, double outer, Rgb color);

/** White capitals and digits, 15 pixels high, from the canvas's corner. */
void
DrawText(const View<Rgb> & canvas, const std::string & text);
} // namespace cudamicroscopy::fpm
