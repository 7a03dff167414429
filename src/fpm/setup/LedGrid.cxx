// SPDX-License-Identifier: Apache-2.0
#include "fpm/setup/LedGrid.h"

#include "core/Error.h"
#include "core/Maths.h"

#include <algorithm>
#include <tuple>

namespace cudamicroscopy::fpm
{
namespace
{
constexpr int MostLedsOnASide = 256;

/** How many steps a square spiral takes to reach (x, y), going +x, +y, -x, -y. */
int
SpiralRank(int x, int y)
{
  const int ring = std::max(std::abs(x), std::abs(y));
  const int last = Square(2 * ring + 1) - 1; // at (ring, -ring)
  if (y == -ring)
  {
    return last - (ring - x);
  }
  if (x == -ring)
  {
    return last - 2 * ring - (y + ring);
  }
  return y == ring ? last - 4 * ring - (x + ring) : last - 6 * ring - (ring - y);
}

/** LEDs are lit by rising rank; (x, y) counts from the first one. */
std::pair<double, double>
Rank(const LedGrid & grid, int x, int y)
{
  switch (grid.order)
  {
    case LedOrder::Raster:
      return { std::abs(y), std::abs(x) };
    case LedOrder::Snake:
      return { std::abs(y), y % 2 == 0 ? std::abs(x) : -std::abs(x) };
    case LedOrder::Spiral:
      return { SpiralRank(x, y), 0 };
    default:
    {
      const double angle = std::atan2(y, x);
      return { Square(x) + Square(y * (grid.pitchMm[1] / grid.pitchMm[0])), angle < 0 ? angle + 2 * Pi : angle };
    }
  }
}

std::array<int, 2>
FirstLed(const LedGrid & grid)
{
  const bool byRows = grid.order == LedOrder::Raster || grid.order == LedOrder::Snake;
  const auto first =
    grid.firstLed.value_or(byRows ? std::array{ 0, 0 } : std::array{ (grid.size[0] - 1) / 2, (grid.size[1] - 1) / 2 });
  for (const int axis : { 0, 1 })
  {
    Require(first[axis] >= 0 && first[axis] < grid.size[axis],
            "led_grid's first_led is off the board; count columns and rows from 0.");
    Require(!byRows || first[axis] == 0 || first[axis] == grid.size[axis] - 1,
            "led_grid's first_led must be a corner for raster and snake order; count columns and rows from 0.");
  }
  return first;
}

Pair
Place(const LedGrid & grid, Pair at)
{
  const Pair oriented = Orient(grid, at);
  return { oriented[0] + grid.offsetMm[0], oriented[1] + grid.offsetMm[1] };
}
} // namespace

std::vector<Pair>
LedPositionsMm(const LedGrid & grid)
{
  for (const int axis : { 0, 1 })
  {
    Require(grid.size[axis] >= 1 && grid.size[axis] <= MostLedsOnASide,
            "led_grid's size is ",
            grid.size[axis],
            "; give 1 to ",
            MostLedsOnASide,
            " LEDs on a side.");
    Require(grid.pitchMm[axis] > 0, "led_grid's pitch_mm must be positive; use flip_x or flip_y to mirror the board.");
  }
  const auto                                              first = FirstLed(grid);
  std::vector<std::pair<std::pair<double, double>, Pair>> ranked;
  for (int row = 0; row < grid.size[1]; ++row)
  {
    for (int column = 0; column < grid.size[0]; ++column)
    {
      const Pair at{ (column - (grid.size[0] - 1) / 2.0) * grid.pitchMm[0],
                     (row - (grid.size[1] - 1) / 2.0) * grid.pitchMm[1] };
      if (!grid.discRadiusMm || std::hypot(at[0], at[1]) <= *grid.discRadiusMm * (1 + 1e-9))
      {
        ranked.emplace_back(Rank(grid, column - first[0], row - first[1]), Place(grid, at));
      }
    }
  }
  Require(!ranked.empty(), "led_grid's disc_radius_mm leaves no LED; give it in millimetres.");
  std::sort(ranked.begin(), ranked.end());
  std::vector<Pair> positions(ranked.size());
  std::transform(ranked.begin(), ranked.end(), positions.begin(), [](const auto & entry) { return entry.second; });
  return positions;
}
} // namespace cudamicroscopy::fpm
