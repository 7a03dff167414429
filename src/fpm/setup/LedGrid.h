// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Maths.h"

#include <array>
#include <optional>
#include <tuple>
#include <vector>

namespace cudamicroscopy::fpm
{
using Pair = std::array<double, 2>;

/** A point swapped, flipped, and turned from +x towards +y, as a board or a correction to one says. */
template <typename TOrientation>
Pair
Orient(const TOrientation & by, Pair point)
{
  const double x = (by.flipX ? -1 : 1) * point[by.swapXy ? 1 : 0];
  const double y = (by.flipY ? -1 : 1) * point[by.swapXy ? 0 : 1];
  const double turn = by.rotationDeg * Degree;
  return { x * std::cos(turn) - y * std::sin(turn), x * std::sin(turn) + y * std::cos(turn) };
}

enum class LedOrder
{
  Raster,
  Snake,
  Spiral,
  Rings
};

/** A rectangular board and the order in which its LEDs were lit. */
struct LedGrid
{
  std::array<int, 2> size{}; // columns, rows
  Pair               pitchMm{};
  LedOrder           order = LedOrder::Raster;
  /** Column and row. A corner for raster and snake, by default (0, 0); for spiral and rings, by default the middle. */
  std::optional<std::array<int, 2>> firstLed;
  Pair                              offsetMm{};
  double                            rotationDeg = 0;
  bool                              swapXy = false;
  bool                              flipX = false;
  bool                              flipY = false;
  /** Only LEDs this near the board's centre were lit. */
  std::optional<double> discRadiusMm;

  bool
  operator==(const LedGrid & other) const
  {
    const auto all = [](const LedGrid & g) {
      return std::tie(
        g.size, g.pitchMm, g.order, g.firstLed, g.offsetMm, g.rotationDeg, g.swapXy, g.flipX, g.flipY, g.discRadiusMm);
    };
    return all(*this) == all(other);
  }
};

/** The LEDs in the order lit: centred on the board, then swapped, flipped, turned from +x towards +y, and offset. */
std::vector<Pair>
LedPositionsMm(const LedGrid & grid);
} // namespace cudamicroscopy::fpm
