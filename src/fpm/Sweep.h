// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/Findings.h"

#include <map>

namespace cudamicroscopy::fpm
{
/** What one region leaves for the region below it, so that a sweep down the image solves each tile once. */
struct Sweep
{
  /** The tiles of a region that are still to solve: all but the leading rows that are held. */
  Region
  Unsolved(Region tiles) const
  {
    while (tiles.x.begin == columns.begin && tiles.x.end == columns.end && tiles.y.Count() > 0 &&
           spectra.count(tiles.y.begin) > 0)
    {
      ++tiles.y.begin;
    }
    return tiles;
  }

  Range columns;
  /** By row of tiles, in host memory. */
  std::map<Index, Array<ComplexFloat>> spectra;
  /** Of all tiles since the sweep began. */
  Tally tally;
};
} // namespace cudamicroscopy::fpm
