// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/AnyView.h"
#include "core/Context.h"

#include <array>
#include <functional>

namespace cudamicroscopy::nlmeans
{
/** Returns a region of the whole image in host memory, valid until the next call. */
using FetchRegion = std::function<AnyConstView(Offset, Extent)>;

/** A square of up to 8 x 8 pixels in one slice, by its orthonormal DCT, in which white noise stays white. */
struct Block
{
  static constexpr int Side = 8;
  static constexpr int MostDetails = 43;

  /** In the image's pixels. */
  double center[3];
  double mean;
  /** The mean energy at low frequencies, where most of an image's own is. */
  double structure;
  /** The same without the lowest five, which shading has too. */
  double texture;
  double lowest;
  double highest;
  int    pixelsAtLowest;
  int    pixelsAtHighest;
  int    detailCount;
  /** The energy at each of the other frequencies, over (highest - lowest)^2 so that it fits a float at any scale. */
  float details[MostDetails];
};

/** A block, and the number by which it is being sorted. */
struct RankedBlock
{
  double        key;
  const Block * block;

  bool
  operator<(const RankedBlock & other) const
  {
    return key < other.key;
  }
};

/** A few thousand blocks from all over the image. They lie on a lattice that flips and the exchange of x and y leave as
 * it is. */
struct BlockSample
{
  Array<Block> all;
  /** Those that are finite and not constant. */
  std::vector<RankedBlock> usable;
};

/** These two give the same bits. The first reads rows of blocks; the second works where the image lies. */
BlockSample
SampleBlocks(Extent size, const FetchRegion & fetch, std::size_t most);
BlockSample
SampleBlocks(const Context & context, const AnyConstView & image, std::size_t most);

/** The noise of some blocks together. */
class BlockPool
{
public:
  /** Adds the block in units of this much. */
  void
  Add(const Block & block, double unit = 1);

  double
  Mean() const;

  /** The median over the frequencies, which ignores patterns, since they occupy few of them. */
  double
  Variance() const;

  const std::vector<double> &
  Means() const
  {
    return m_Means;
  }

private:
  std::array<double, Block::MostDetails> m_Energy{};
  int                                    m_Frequencies = 0;
  std::vector<double>                    m_Means;
};
} // namespace cudamicroscopy::nlmeans
