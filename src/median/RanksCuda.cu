// SPDX-License-Identifier: Apache-2.0
// Sorts each tile's samples once. A pixel's median is then the sample at which half of its window has gone by in that
// order. With one bit for each sorted sample, a pixel's window is the AND of a mask for its column and one for its row,
// so a population count passes 32 samples at a time.
#include "cuda/Launch.cuh"
#include "median/Bits.h"
#include "median/Keys.h"
#include "median/Methods.h"
#include "median/SortCuda.h"

namespace cudamicroscopy::median
{
namespace
{
constexpr int      Lanes = 32;
constexpr unsigned AllLanes = ~0U;
constexpr int      Warps = 8;
constexpr int      BlockThreads = Warps * Lanes;
constexpr int      RowsPerThread = Lanes / Warps;
constexpr int      GroupSamples = 4 * Lanes; // the bits of a uint4
constexpr Index    BatchSamples = Index{ 1 } << 25;

/** How many bits count to this number. */
int
BitsFor(Index count)
{
  int bits = 0;
  while (Index{ 1 } << bits < count)
  {
    ++bits;
  }
  return bits;
}

int3
ToInt3(Extent size)
{
  return { static_cast<int>(size.x), static_cast<int>(size.y), static_cast<int>(size.z) };
}

/** The tiles that are sorted together. An entry has 32 bits of a sample's key above its place, which from the top is
 * the tile's number in the batch, z, y and x. */
struct Batch
{
  Batch(const Job & job, Extent size)
    : tiling(size, ChooseRankTile(job, size, Lanes, 1.6e-4))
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

/** A thread owns an entry. It puts in the next 32 bits of the key, and with the first of them, the place. */
template <typename T>
__global__ void
__launch_bounds__(BlockThreads)
  FillKernel(Samples<T> samples, Batch batch, std::uint64_t * entries, unsigned count, int keyShift)
{
  const unsigned i = blockIdx.x * BlockThreads + threadIdx.x;
  if (i >= count)
  {
    return;
  }
  const unsigned      row = i / batch.padded.x;
  const unsigned      slice = row / batch.padded.y;
  const unsigned      place = keyShift > 0
                                ? static_cast<unsigned>(entries[i])
                                : i % batch.padded.x | row % batch.padded.y << batch.yShift |
                               slice % batch.padded.z << batch.zShift | slice / batch.padded.z << batch.tileShift;
  const int3          at = batch.PositionOf(place);
  const int3          corner = batch.CornerOf(place >> batch.tileShift);
  const std::uint64_t key = samples.code.EncodeUnsigned(samples(corner.x + at.x, corner.y + at.y, corner.z + at.z));
  entries[i] = key >> keyShift << 32 | place;
}

/** The bits from begin to before end, as far as a word has them. */
__device__ unsigned
BitRange(int begin, int end)
{
  return __funnelshift_lc(~0U, 0, max(end, 0)) & ~__funnelshift_lc(~0U, 0, max(begin, 0));
}

/** Lane i gets bit i of every lane's word. */
__device__ unsigned
Transpose(unsigned word)
{
  unsigned lower = 0x0000FFFF;
#pragma unroll
  for (unsigned width = 16; width > 0; width /= 2, lower ^= lower << width)
  {
    const bool     upper = (threadIdx.x & width) != 0;
    const unsigned kept = upper ? ~lower : lower;
    const unsigned other = __shfl_xor_sync(AllLanes, word, width);
    word = (word & kept) | (__funnelshift_l(other, other, upper ? Lanes - width : width) & ~kept);
  }
  return word;
}

/** A box of a tile's padding, out of which no sample counts. */
struct Bounds
{
  template <typename T>
  __device__
  Bounds(const Samples<T> & samples, const Batch & batch, int3 corner)
    : begin{}
    , end(batch.padded)
  {
    if (samples.border == Border::Shrink)
    {
      begin = { -corner.x - static_cast<int>(samples.corner.x),
                -corner.y - static_cast<int>(samples.corner.y),
                -corner.z - static_cast<int>(samples.corner.z) };
      end = { begin.x + static_cast<int>(samples.input.size.x),
              begin.y + static_cast<int>(samples.input.size.y),
              begin.z + static_cast<int>(samples.input.size.z) };
    }
  }

  __device__ bool
  Holds(int3 at) const
  {
    return at.x >= begin.x && at.x < end.x && at.y >= begin.y && at.y < end.y && at.z >= begin.z && at.z < end.z;
  }

  /** How many samples of a window count. */
  __device__ int
  Overlap(int3 at, int3 size) const
  {
    return (min(at.x + size.x, end.x) - max(at.x, begin.x)) * (min(at.y + size.y, end.y) - max(at.y, begin.y)) *
           (min(at.z + size.z, end.z) - max(at.z, begin.z));
  }

  int3 begin;
  int3 end;
};

/** For each of a block's columns and rows, which of some sorted samples its windows hold. Each warp makes one group. */
struct Masks
{
  __device__ void
  Build(const Batch & batch, const Bounds & bounds, int3 block, const std::uint64_t * sorted, int first)
  {
    const int      height = 1 << batch.heightBits;
    const unsigned everySlice = ~0U / BitRange(0, height);
    unsigned       inColumn[4];
    unsigned       inRow[4];
#pragma unroll
    for (int word = 0; word < 4; ++word)
    {
      const int  i = first + threadIdx.y * GroupSamples + word * Lanes + threadIdx.x;
      const int3 at = batch.PositionOf(static_cast<unsigned>(sorted[min(i, batch.samples - 1)]));
      const int3 end{ at.x - block.x + 1, at.y - block.y + 1, at.z - block.z + 1 };
      const bool counts = i < batch.samples && bounds.Holds(at);
      inColumn[word] = Transpose(counts ? BitRange(end.x - batch.window.x, end.x) : 0);
      inRow[word] = Transpose(BitRange(end.y - batch.window.y, min(end.y, height)) * everySlice &
                              BitRange((end.z - batch.window.z) * height, end.z * height));
    }
    columns[threadIdx.y][threadIdx.x] = { inColumn[0], inColumn[1], inColumn[2], inColumn[3] };
    rows[threadIdx.y][threadIdx.x] = { inRow[0], inRow[1], inRow[2], inRow[3] };
  }

  /** Of a group, for this thread's column. */
  __device__ uint4
  Window(int group, int row) const
  {
    const uint4 a = columns[group][threadIdx.x];
    const uint4 b = rows[group][row];
    return { a.x & b.x, a.y & b.y, a.z & b.z, a.w & b.w };
  }

  uint4 columns[Warps][Lanes];
  uint4 rows[Warps][Lanes];
};

__device__ int
NthSetBit(uint4 bits, int n)
{
  const int a = __popc(bits.x);
  const int b = a + __popc(bits.y);
  const int c = b + __popc(bits.z);
  const int word = (n >= a) + (n >= b) + (n >= c);
  return word * Lanes + median::NthSetBit(n < a   ? bits.x
                                          : n < b ? bits.y
                                          : n < c ? bits.z
                                                  : bits.w,
                                          n - (n < a   ? 0
                                               : n < b ? a
                                               : n < c ? b
                                                       : c));
}

/** One pixel's way through the sorted samples. */
struct Search
{
  __device__ void
  Advance(const Masks & masks, int row, int first)
  {
    const bool unfinished = toPass >= 0;
    int        group = 0;
    int        inGroup = toPass;
#pragma unroll
    for (int i = 0; i < Warps; ++i)
    {
      const uint4 bits = masks.Window(i, row);
      toPass -= __popc(bits.x) + __popc(bits.y) + __popc(bits.z) + __popc(bits.w);
      group = toPass >= 0 ? i + 1 : group;
      inGroup = toPass >= 0 ? toPass : inGroup;
    }
    if (unfinished && toPass < 0)
    {
      found = first + group * GroupSamples + NthSetBit(masks.Window(group, row), inGroup);
    }
  }

  int toPass = -1; // how many of the window's samples still come before the median
  int found = -1;
};

/** A block owns 32 columns by 32 rows of a tile. A thread owns a few rows of one column. */
template <typename T>
__global__ void
__launch_bounds__(BlockThreads) SearchKernel(Samples<T> samples, Batch batch, const std::uint64_t * entries)
{
  __shared__ Masks masks;
  const auto       blocksPerTile = static_cast<unsigned>(batch.blocks.grid.Count());
  const unsigned   tile = blockIdx.x / blocksPerTile;
  const Offset     offset = batch.blocks.CornerOf(blockIdx.x % blocksPerTile);
  const int3       block{ static_cast<int>(offset.x), static_cast<int>(offset.y), static_cast<int>(offset.z) };
  const int3       corner = batch.CornerOf(tile);
  const Bounds     bounds(samples, batch, corner);
  const auto       rowOf = [](int i) { return static_cast<int>(threadIdx.y) * RowsPerThread + i; };
  const auto       pixelOf = [&](int i) {
    return int3{ block.x + static_cast<int>(threadIdx.x),
                 block.y + (rowOf(i) & ((1 << batch.heightBits) - 1)),
                 block.z + (rowOf(i) >> batch.heightBits) };
  };
  const std::uint64_t * const sorted = entries + tile * batch.samples;

  Search searches[RowsPerThread];
  bool   unfinished = false;
#pragma unroll
  for (int i = 0; i < RowsPerThread; ++i)
  {
    const int3   at = pixelOf(i);
    const Extent size = batch.tiling.tile;
    const Extent all = samples.output.size;
    if (at.x < Min(size.x, all.x - corner.x) && at.y < Min(size.y, all.y - corner.y) &&
        at.z < Min(size.z, all.z - corner.z))
    {
      searches[i].toPass = (bounds.Overlap(at, batch.window) - 1) / 2;
      unfinished = true;
    }
  }
  for (int first = 0; __syncthreads_or(unfinished); first += Warps * GroupSamples)
  {
    masks.Build(batch, bounds, block, sorted, first);
    __syncthreads();
    if (unfinished)
    {
      unfinished = false;
#pragma unroll
      for (int i = 0; i < RowsPerThread; ++i)
      {
        searches[i].Advance(masks, rowOf(i), first);
        unfinished |= searches[i].toPass >= 0;
      }
    }
  }
#pragma unroll
  for (int i = 0; i < RowsPerThread; ++i)
  {
    if (searches[i].found >= 0)
    {
      const int3 from = batch.PositionOf(static_cast<unsigned>(sorted[searches[i].found]));
      const int3 to = pixelOf(i);
      samples.output(corner.x + to.x, corner.y + to.y, corner.z + to.z) =
        samples(corner.x + from.x, corner.y + from.y, corner.z + from.z);
    }
  }
}

template <typename T>
void
FilterBatch(cuda::Executor &   executor,
            const Samples<T> & samples,
            const Batch &      batch,
            Index              tiles,
            EntrySorter &      sorter)
{
  constexpr int keyBits = 8 * sizeof(T);
  const auto    count = static_cast<unsigned>(tiles * batch.samples);
  for (int keyShift = 0; keyShift < keyBits; keyShift += 32)
  {
    cuda::Launch(executor,
                 FillKernel<T>,
                 DivideRoundingUp<unsigned>(count, BlockThreads),
                 BlockThreads,
                 0,
                 samples,
                 batch,
                 sorter.Entries(),
                 count,
                 keyShift);
    sorter.Sort(count, 32, Min(keyBits, 32));
  }
  if (tiles > 1)
  {
    sorter.Sort(count, batch.tileShift, BitsFor(tiles));
  }
  cuda::Launch(executor,
               SearchKernel<T>,
               static_cast<unsigned>(tiles * batch.blocks.grid.Count()),
               dim3(Lanes, Warps),
               0,
               samples,
               batch,
               sorter.Entries());
}
} // namespace

Index
RankWorkspaceBytes(const Job & job, Extent size)
{
  const Batch batch(job, size);
  return EntrySorter::BytesFor(batch.MostTiles() * batch.samples);
}

void
FilterByRanks(cuda::Executor & executor, const Job & job, const Progress & progress)
{
  Batch       batch(job, job.output.size);
  const Index available = executor.AvailableBytes();
  Index       tilesAtOnce = batch.MostTiles();
  while (tilesAtOnce > 1 && EntrySorter::BytesFor(tilesAtOnce * batch.samples) > available)
  {
    tilesAtOnce /= 2;
  }
  EntrySorter sorter(executor, tilesAtOnce * batch.samples);
  const Index count = batch.tiling.grid.Count();
  for (Index first = 0; first < count; first += tilesAtOnce)
  {
    batch.firstTile = static_cast<unsigned>(first);
    VisitSamples(job, [&](const auto & samples) {
      FilterBatch(executor, samples, batch, Min(tilesAtOnce, count - first), sorter);
    });
    progress.Report(static_cast<double>(first) / static_cast<double>(count));
  }
}
} // namespace cudamicroscopy::median
