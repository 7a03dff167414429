// SPDX-License-Identifier: Apache-2.0
#include "median/Methods.h"

namespace cudamicroscopy::median
{
Extent
ChooseRankTile(const Job & job, Extent size, Index preferredWidth, double searchCost)
{
  constexpr Index  mostSamples = 4 * MostSamples;
  constexpr double fewestPixels = 1024; // a search for fewer takes as long
  const auto       costOf = [&](Extent tile) {
    const auto pixels = static_cast<double>(tile.Count());
    return static_cast<double>(job.Padded(tile).Count()) / pixels * (1 + searchCost * Max(pixels, fewestPixels));
  };
  Extent tile{ Min(preferredWidth, size.x) };
  while (job.Padded(tile).Count() > mostSamples)
  {
    tile.x /= 2;
  }
  for (;;)
  {
    Extent best = tile;
    for (const auto axis : ExtentAxes)
    {
      Extent grown = tile;
      grown.*axis = Min(2 * tile.*axis, size.*axis);

      if (!(grown == tile) && job.Padded(grown).Count() <= mostSamples && costOf(grown) < costOf(best))
      {
        best = grown;
      }
    }
    if (best == tile)
    {
      return tile;
    }
    tile = best;
  }
}
} // namespace cudamicroscopy::median
