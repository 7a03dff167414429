// SPDX-License-Identifier: Apache-2.0
#include "nlmeans/Blocks.h"

#include "core/Selection.h"
#include "cpu/Loops.h"
#include "cuda/Dispatch.h"
#include "nlmeans/BlockDct.h"

#include <algorithm>
#include <numeric>

namespace cudamicroscopy::nlmeans
{
namespace
{
/** Up to this many starts for runs of a length, at least half a run apart and symmetric about the axis's middle. */
std::vector<Index>
Starts(Index axisLength, Index length, Index most)
{
  const Index        last = axisLength - length;
  const Index        count = Min(most, 2 * last / length + 2);
  std::vector<Index> starts;
  for (Index i = 0; 2 * i < count; ++i)
  {
    const Index start = (2 * i + 1) * (last + 1) / (2 * count);
    starts.insert(starts.end(), { start, last - start });
  }
  std::sort(starts.begin(), starts.end());
  starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
  return starts;
}

/** Where the blocks of an image start. */
struct BlockLattice
{
  BlockLattice(Extent image, std::size_t mostBlocks)
    : shape{ Min<Index>(image.x, Block::Side), Min<Index>(image.y, Block::Side), 1 }
  {
    // Each row of blocks costs a fetch, so more than eight slices are used only if those are small.
    const auto perSlice = [&](Index most) {
      return Starts(image.x, shape.x, most).size() * Starts(image.y, shape.y, most).size();
    };
    constexpr Index mostPerAxis = 256;
    slices = Starts(image.z, 1, 2 * Clamp<Index>(static_cast<Index>(mostBlocks / perSlice(mostPerAxis)) / 2, 4, 32));
    // The largest even number that is not too many, by bisection.
    Index perAxis = 2;
    for (Index step = mostPerAxis / 2; step >= 2; step /= 2)
    {
      perAxis += perSlice(perAxis + step) * slices.size() <= mostBlocks ? step : 0;
    }
    columns = Starts(image.x, shape.x, perAxis);
    rows = Starts(image.y, shape.y, perAxis);
  }

  Extent
  Size() const
  {
    return { static_cast<Index>(columns.size()), static_cast<Index>(rows.size()), static_cast<Index>(slices.size()) };
  }

  /** Those of all columns, then of some rows, then of some slices. */
  std::vector<Index>
  StartsOf(Offset first, Extent count) const
  {
    std::vector<Index> starts = columns;
    starts.insert(starts.end(), rows.begin() + first.y, rows.begin() + first.y + count.y);
    starts.insert(starts.end(), slices.begin() + first.z, slices.begin() + first.z + count.z);
    return starts;
  }

  /** Fills a row of blocks, counted through all slices, from its pixels in host memory. */
  void
  DescribeRow(const BlockDct & dct, Extent image, Index row, const FetchRegion & fetch, View<Block> blocks) const
  {
    const Offset       origin{ 0, rows[row % rows.size()], slices[row / rows.size()] };
    const AnyConstView pixels = fetch(origin, { image.x, shape.y, 1 });
    RequireReal(pixels.type);
    cpu::Vectorized([&] {
      for (std::size_t i = 0; i < columns.size(); ++i)
      {
        dct.Describe(pixels, { columns[i] }, origin, blocks.data[row * columns.size() + i]);
      }
    });
  }

  Extent             shape;
  std::vector<Index> columns;
  std::vector<Index> rows;
  std::vector<Index> slices;
};

BlockSample
WithUsable(const Array<Block> & all)
{
  BlockSample sample{ all, {} };
  sample.usable.reserve(all.size.Count());
  for (const Block * block = all.data; block != all.data + all.size.Count(); ++block)
  {
    if (IsFinite(Square(block->mean) + block->structure) && block->lowest < block->highest)
    {
      sample.usable.push_back({ 0, block });
    }
  }
  return sample;
}
} // namespace

BlockSample
SampleBlocks(Extent size, const FetchRegion & fetch, std::size_t most)
{
  const BlockLattice lattice(size, most);
  const BlockDct     dct(lattice.shape);
  const auto         blocks = cpu::Executor(1).Allocate<Block>(lattice.Size());
  for (Index row = 0; row < blocks.size.y * blocks.size.z; ++row)
  {
    lattice.DescribeRow(dct, size, row, fetch, blocks);
  }
  return WithUsable(blocks);
}

BlockSample
SampleBlocks(const Context & context, const AnyConstView & image, std::size_t most)
{
  RequireReal(image.type);
  const BlockLattice lattice(image.size, most);
  const BlockDct     dct(lattice.shape);
  const auto         blocks = cpu::Executor(1).Allocate<Block>(lattice.Size());
  DispatchBeside(context, image.memory, [&](auto & executor) {
    if constexpr (std::is_same_v<decltype(executor), cuda::Executor &>)
    {
      // The blocks of a small image are larger than it, so under a tight limit they go a row at a time.
      const Index  limit = context.deviceMemoryLimit;
      const bool   fit = limit == 0 || blocks.size.Count() * Index{ sizeof(Block) } <= limit / 2;
      const Extent step = fit ? blocks.size : Extent{ blocks.size.x, 1, 1 };
      for (Index row = 0; row < blocks.size.y * blocks.size.z; row += step.y * step.z)
      {
        const Offset      first{ 0, row % blocks.size.y, row / blocks.size.y };
        const View<Block> part = blocks.Crop(first, step);
        const auto        staged = executor.template Stage<Block>(part);
        const auto        starts = lattice.StartsOf(first, step);
        DescribeBlocks(executor, dct, image, executor.Clone(ViewOf(starts)), staged);
        executor.template Deliver<Block>(staged, part);
      }
    }
    else
    {
      const FetchRegion crop = [&](Offset start, Extent size) { return image.Crop(start, size); };
      cpu::ParallelFor(executor.Threads(), blocks.size.y * blocks.size.z, [&](Index row) {
        lattice.DescribeRow(dct, image.size, row, crop, blocks);
      });
    }
  });
  return WithUsable(blocks);
}

void
BlockPool::Add(const Block & block, double unit)
{
  const double scale = Square((block.highest - block.lowest) / unit);
  m_Frequencies = block.detailCount;
  for (int i = 0; i < block.detailCount; ++i)
  {
    m_Energy[i] += scale * block.details[i];
  }
  m_Means.push_back(block.mean / unit);
}

double
BlockPool::Mean() const
{
  return Ratio(std::accumulate(m_Means.begin(), m_Means.end(), 0.0), m_Means.size());
}

double
BlockPool::Variance() const
{
  auto       energy = m_Energy;
  const auto middle = energy.begin() + m_Frequencies / 2;
  SelectNth(energy.begin(), middle, energy.begin() + m_Frequencies);
  const auto   count = static_cast<double>(m_Means.size());
  const double medianOfChiSquared = count * std::pow(1 - 2 / (9 * count), 3);
  return *middle / medianOfChiSquared;
}

} // namespace cudamicroscopy::nlmeans
