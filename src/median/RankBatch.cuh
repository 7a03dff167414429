// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "median/Methods.h"

/** How the GPU's median by ranks lays out the tiles that it sorts at once. */
namespace cudamicroscopy::median::ranks
{
constexpr int   Lanes = 32;
constexpr int   Warps = 8;
constexpr int   BlockThreads = Warps * Lanes;
constexpr Index BatchSamples = Index{ 1 } << 25;

/** How many bits count to this number. */
inline int
BitsFor(Index count)
{
  int bits = 0;
  while (Index{ 1 } << bits < count)
  {
    ++bits;
  }
  return bits;
}

inline int3
ToInt3(Extent size)
{
  return { static_cast<int>(size.x), static_cast<int>(size.y), static_cast<int>(size.z) };
}

/** The tiles that are sorted together. An entry has 32 bits of a sample's key above its place, which from the top is
 * the tile's number in the batch, z, y and x. */
struct Batch
{
  Batch(const Job & job, Extent size)
    : tiling(size, ChooseRankTile(job, size, Lanes, job.shape == Shape::Box ? 1.6e-4 : 1e-4))
    , window(ToInt3(job.Window()))
    , padded(ToInt3(job.Padded(tiling.tile)))
    , samples(padded.x * padded.y * padded.z)
    , yShift(BitsFor(padded.x))
    , zShift(yShift + BitsFor(padded.y))
    , tileShift(zShift + BitsFor(padded.z))
    , heightBits(BitsFor(Min<Index>(tiling.tile.y, Lanes)))
    , blocks(tiling.tile, { Lanes, 1 << heightBits, Lanes >> heightBits })
  {}

  Index
  MostTiles() const
  {
    return Clamp<Index>(BatchSamples / samples, 1, tiling.grid.Count());
  }

  /** Within its tile's padding. */
  __device__ int3
  PositionOf(unsigned place) const
  {
    const auto field = [&](int begin, int end) { return static_cast<int>((place & ((1U << end) - 1)) >> begin); };
    return { field(0, yShift), field(yShift, zShift), field(zShift, tileShift) };
  }

  /** Within the output. */
  __device__ int3
  CornerOf(unsigned tile) const
  {
    const Offset corner = tiling.CornerOf(firstTile + tile);
    return { static_cast<int>(corner.x), static_cast<int>(corner.y), static_cast<int>(corner.z) };
  }

  Tiling tiling;
  int3   window;
  int3   padded;
  int    samples; // of one tile
  int    yShift;
  int    zShift;
  int    tileShift;
  /** A block's 32 rows run through 2 ^ heightBits values of y, and then on through z. */
  int      heightBits;
  Tiling   blocks; // within a tile
  unsigned firstTile = 0;
};
} // namespace cudamicroscopy::median::ranks
