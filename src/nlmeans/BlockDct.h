// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/AnyPixel.h"
#include "cuda/Executor.h"
#include "nlmeans/Blocks.h"

namespace cudamicroscopy::nlmeans
{
/** Describes blocks of one size. Each product that is added is an explicit fma, so that both back ends round alike. */
class BlockDct
{
public:
  explicit BlockDct(Extent size)
    : m_Width(static_cast<int>(size.x))
    , m_Height(static_cast<int>(size.y))
  {
    FillBasis(m_Width, m_BasisX);
    FillBasis(m_Height, m_BasisY);
  }

  /** The block with this corner in the pixels, whose own corner is at origin in the image. */
  HOST_DEVICE void
  Describe(const AnyConstView & pixels, Offset corner, Offset origin, Block & block) const
  {
    Matrix values{};
    VisitPixel(pixels, corner.x, corner.y, corner.z, [&](const auto * first) {
      ForEachCell([&](int x, int y) { values[y][x] = static_cast<double>(first[y * pixels.rowStride + x]); });
    });
    double sum = 0;
    double lowest = values[0][0];
    double highest = lowest;
    ForEachCell([&](int x, int y) {
      sum += values[y][x];
      lowest = Min(lowest, values[y][x]);
      highest = Max(highest, values[y][x]);
    });
    int atLowest = 0;
    int atHighest = 0;
    ForEachCell([&](int x, int y) {
      atLowest += values[y][x] == lowest ? 1 : 0;
      atHighest += values[y][x] == highest ? 1 : 0;
    });
    block.center[0] = Ratio(2 * (origin.x + corner.x) + m_Width - 1, 2);
    block.center[1] = Ratio(2 * (origin.y + corner.y) + m_Height - 1, 2);
    block.center[2] = static_cast<double>(origin.z + corner.z);
    block.mean = sum / (m_Width * m_Height);
    block.lowest = lowest;
    block.highest = highest;
    block.pixelsAtLowest = atLowest;
    block.pixelsAtHighest = atHighest;

    Matrix columns{};
    Matrix spectrum{};
    AddTransposedProduct(values, m_BasisY, columns);
    AddTransposedProduct(columns, m_BasisX, spectrum);
    SortEnergies(spectrum, 1 / (highest - lowest), block);
  }

private:
  using Matrix = double[Block::Side][Block::Side];

  /** basis[position][frequency]. */
  static void
  FillBasis(int length, Matrix & basis)
  {
    for (int i = 0; i < length; ++i)
    {
      for (int k = 0; k < length; ++k)
      {
        basis[i][k] = std::sqrt((k == 0 ? 1.0 : 2.0) / length) * std::cos(Pi * (2 * i + 1) * k / (2 * length));
      }
    }
  }

  template <typename TBody>
  HOST_DEVICE void
  ForEachCell(const TBody & body) const
  {
    for (int y = 0; y < m_Height; ++y)
    {
      for (int x = 0; x < m_Width; ++x)
      {
        body(x, y);
      }
    }
  }

  HOST_DEVICE static void
  AddTransposedProduct(const Matrix & a, const Matrix & b, Matrix & product)
  {
    for (int i = 0; i < Block::Side; ++i)
    {
      for (int k = 0; k < Block::Side; ++k)
      {
        for (int j = 0; j < Block::Side; ++j)
        {
          product[i][j] = std::fma(a[k][i], b[k][j], product[i][j]);
        }
      }
    }
  }

  HOST_DEVICE void
  SortEnergies(const Matrix & spectrum, double perRange, Block & block) const
  {
    double lowEnergy = 0;
    double middleEnergy = 0;
    int    lows = 0;
    int    middles = 0;
    int    details = 0;
    ForEachCell([&](int x, int y) {
      // Low is fx + fy <= 5/8 of Nyquist, but never the last frequency, which tiny images cannot spare.
      const double value = spectrum[y][x];
      const bool   isLow = x + y + 2 < m_Width + m_Height && 8 * (x * m_Height + y * m_Width) <= 5 * m_Width * m_Height;
      if (x + y > 0 && !isLow)
      {
        block.details[details++] = static_cast<float>(Square(value * perRange));
      }
      if (x + y > 0 && isLow)
      {
        lowEnergy = std::fma(value, value, lowEnergy);
        ++lows;
      }
      if (x + y > 2 && isLow)
      {
        middleEnergy = std::fma(value, value, middleEnergy);
        ++middles;
      }
    });
    block.structure = lowEnergy / Max(lows, 1);
    block.texture = middleEnergy / Max(middles, 1);
    block.detailCount = details;
  }

  int    m_Width;
  int    m_Height;
  Matrix m_BasisX{};
  Matrix m_BasisY{};
};

/** Fills blocks(i, j, k) from the corner at starts(i), starts(size.x + j), starts(size.x + size.y + k), on the device.
 */
void
DescribeBlocks(cuda::Executor &     executor,
               const BlockDct &     dct,
               const AnyConstView & image,
               View<const Index>    starts,
               View<Block>          blocks);
} // namespace cudamicroscopy::nlmeans
