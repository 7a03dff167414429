// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/View.h"

namespace cudamicroscopy::fpm
{
/** The numbers from begin up to, but not including, end. */
struct Range
{
  Index begin = 0;
  Index end = 0;

  Index
  Count() const
  {
    return end - begin;
  }

  /** This many numbers about the same middle. */
  Range
  Middle(Index count) const
  {
    const Index first = begin + (Count() - count) / 2;
    return { first, first + count };
  }
};

/** Overlapping tiles spread evenly along one axis of the whole image. Positions are in camera pixels. */
class TileAxis
{
public:
  /** A tile size of 0, or one past the image's, gives a single tile. */
  TileAxis(Index imageSize, Index tileSize, Index leastOverlap);

  Index
  Count() const
  {
    return m_Count;
  }
  Index
  TileSize() const
  {
    return m_TileSize;
  }

  Index
  Begin(Index tile) const
  {
    return m_Count == 1 ? 0 : (tile * (m_ImageSize - m_TileSize) + (m_Count - 1) / 2) / (m_Count - 1);
  }
  Index
  End(Index tile) const
  {
    return Begin(tile) + m_TileSize;
  }

  /** The tiles that touch these pixels, and a ring of tiles more on each side. */
  Range
  Covering(Range pixels, Index ring = 0) const;

  /** The pixels of these tiles. */
  Range
  Pixels(Range tiles) const
  {
    return { Begin(tiles.begin), End(tiles.end - 1) };
  }

  /** The share of each of a tile's upsampled samples in the mosaic. Over all tiles, the shares of a sample sum to 1. */
  std::vector<float>
  Feather(Index tile, int upsampling) const;

private:
  double
  Weight(Index tile, double position) const;

  Index m_ImageSize;
  Index m_TileSize;
  Index m_Count;
};
} // namespace cudamicroscopy::fpm
