// SPDX-License-Identifier: Apache-2.0
#include "fpm/mosaic/TileAxis.h"

#include "core/Maths.h"

namespace cudamicroscopy::fpm
{
TileAxis::TileAxis(Index imageSize, Index tileSize, Index leastOverlap)
  : m_ImageSize(imageSize)
  , m_TileSize(tileSize == 0 ? imageSize : Min(tileSize, imageSize))
  , m_Count(m_TileSize == imageSize ? 1 : DivideRoundingUp(imageSize - leastOverlap, m_TileSize - leastOverlap))
{}

Range
TileAxis::Covering(Range pixels, Index ring) const
{
  Range tiles{ 0, m_Count };
  while (End(tiles.begin) <= pixels.begin)
  {
    ++tiles.begin;
  }
  while (Begin(tiles.end - 1) >= pixels.end)
  {
    --tiles.end;
  }
  return { Max<Index>(tiles.begin - ring, 0), Min(tiles.end + ring, m_Count) };
}

double
TileAxis::Weight(Index tile, double position) const
{
  // A tile's outer pixels carry the error of treating it as periodic, so the ramp leaves out an eighth of the overlap.
  const auto ramp = [](double depth, Index overlap) {
    return SmoothStep(Clamp((depth / static_cast<double>(overlap) - 0.125) / 0.75, 0.0, 1.0));
  };
  const double before = tile == 0 ? 1 : ramp(position - static_cast<double>(Begin(tile)), End(tile - 1) - Begin(tile));
  const double after =
    tile == m_Count - 1 ? 1 : ramp(static_cast<double>(End(tile)) - position, End(tile) - Begin(tile + 1));
  return before * after;
}

std::vector<float>
TileAxis::Feather(Index tile, int upsampling) const
{
  const Range        others = Covering({ Begin(tile), End(tile) });
  std::vector<float> shares(m_TileSize * upsampling);
  for (std::size_t i = 0; i < shares.size(); ++i)
  {
    const double position = static_cast<double>(Begin(tile)) + static_cast<double>(i) / upsampling;
    double       total = 0;
    for (Index other = others.begin; other < others.end; ++other)
    {
      total += Weight(other, position);
    }
    shares[i] = static_cast<float>(Weight(tile, position) / total);
  }
  return shares;
}
} // namespace cudamicroscopy::fpm
