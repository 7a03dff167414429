// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cuda/Loops.cuh"
#include "median/RankSearch.cuh"

/** Where a sample lies in relation to the discs of a block's pixels, as DiscSearch.cuh needs it. */
namespace cudamicroscopy::median::ranks
{
struct Disc
{
  /** Footprint::RowReaches(). */
  const int * reaches;
  int         count;
  /** For each plane and each place of a sample within reach of a block, the bits of the block's 32 columns, or rows.
   * After the planes come the least and the greatest of those 32 numbers. */
  View<unsigned> distances;
  View<unsigned> spans;
};

inline Index
PlanesOf(const Batch & batch)
{
  return BitsFor(batch.window.x / 2 + 2);
}

inline Extent
SizeOfDistances(const Batch & batch)
{
  return { PlanesOf(batch) + 2, batch.window.x + Lanes - 1 };
}

inline Extent
SizeOfSpans(const Batch & batch)
{
  return { PlanesOf(batch) + 2,
           batch.window.y + (1 << batch.heightBits) - 1,
           batch.window.z + (Lanes >> batch.heightBits) - 1 };
}

/** Fills the distances and the spans. */
inline void
SliceIntoPlanes(cuda::Executor & executor, const Batch & batch, const Disc & disc)
{
  const int3  window = batch.window;
  const int   heightBits = batch.heightBits;
  const Index planes = PlanesOf(batch);
  ForEach(executor, disc.distances.size, [=] HOST_DEVICE(Index plane, Index x, Index) {
    unsigned bits = 0;
    unsigned least = ~0U;
    unsigned greatest = 0;
    for (int column = 0; column < Lanes; ++column)
    {
      const int      signedDistance = static_cast<int>(x) - column - window.x / 2;
      const unsigned distance = Min(Max(signedDistance, -signedDistance), window.x / 2 + 1);
      bits |= (distance >> plane & 1U) << column;
      least = Min(least, distance);
      greatest = Max(greatest, distance);
    }
    disc.distances(plane, x) = plane < planes ? bits : plane == planes ? least : greatest;
  });
  ForEach(executor, disc.spans.size, [=] HOST_DEVICE(Index plane, Index y, Index z) {
    unsigned bits = 0;
    unsigned least = ~0U;
    unsigned greatest = 0;
    for (int row = 0; row < Lanes; ++row)
    {
      const Index    down = y - (row & ((1 << heightBits) - 1));
      const Index    deep = z - (row >> heightBits);
      const bool     inBox = down >= 0 && down < window.y && deep >= 0 && deep < window.z;
      const unsigned span = inBox ? disc.reaches[deep * window.y + down] + 1 : 0;
      bits |= (span >> plane & 1U) << row;
      least = Min(least, span);
      greatest = Max(greatest, span);
    }
    disc.spans(plane, y, z) = plane < planes ? bits : plane == planes ? least : greatest;
  });
}

/** The sorted samples that a block must test, in order. About half are out of the reach of all its discs, and looking
 * at a sample costs far less than its part of a round. */
struct DiscQueue
{
  struct Item
  {
    int entry;
    /** Where its planes start, in the distances and in the spans. */
    int distances;
    int spans;
  };

  /** Each thread looks at one sample. Returns how many were appended, from end on, and how many were left out because
   * every disc holds them. The block must wait before it reads the items. */
  __device__ int2
  Append(const Disc &          disc,
         const Batch &         batch,
         const Bounds &        bounds,
         int3                  block,
         const std::uint64_t * sorted,
         int                   entry,
         int                   end,
         bool                  leavesOutCommon)
  {
    const auto     words = static_cast<unsigned>(disc.spans.size.x);
    const int3     at = batch.PositionOf(static_cast<unsigned>(sorted[min(entry, batch.samples - 1)]));
    const unsigned x = at.x - block.x;
    const unsigned y = at.y - block.y;
    const unsigned z = at.z - block.z;
    const Item     item{ entry,
                     static_cast<int>(x * words),
                     static_cast<int>((z * static_cast<unsigned>(disc.spans.size.y) + y) * words) };
    bool inSome = entry < batch.samples && bounds.Holds(at) && x < disc.distances.size.y && y < disc.spans.size.y &&
                  z < disc.spans.size.z;
    bool isCommon = false;
    if (inSome)
    {
      const unsigned * const distances = disc.distances.data + item.distances + words - 2;
      const unsigned * const spans = disc.spans.data + item.spans + words - 2;
      inSome = __ldg(distances) < __ldg(spans + 1);
      isCommon = leavesOutCommon && __ldg(distances + 1) < __ldg(spans);
    }
    const bool     isAppended = inSome && !isCommon;
    const unsigned lanes = __ballot_sync(AllLanes, isAppended);
    // Two sets take turns, so that a warp that is ahead overwrites none that is being read.
    std::uint64_t & ofWarps = appended[entry / BlockThreads % 2];
    if (threadIdx.x == 0)
    {
      reinterpret_cast<std::uint8_t *>(&ofWarps)[threadIdx.y] = __popc(lanes);
    }
    const int           common = __syncthreads_count(isCommon);
    const std::uint64_t all = ofWarps;
    if (isAppended)
    {
      const int before =
        SumOfBytes(all & ((std::uint64_t{ 1 } << 8 * threadIdx.y) - 1)) + __popc(lanes & BitRange(0, threadIdx.x));
      (*this)[end + before] = item;
    }
    return { SumOfBytes(all), common };
  }

  __device__ Item &
  operator[](unsigned place)
  {
    return items[place % (2 * BlockThreads)];
  }

  __device__ static int
  SumOfBytes(std::uint64_t bytes)
  {
    return __dp4a(
      static_cast<unsigned>(bytes), 0x01010101U, __dp4a(static_cast<unsigned>(bytes >> 32), 0x01010101U, 0U));
  }

  /** A byte for each warp. */
  std::uint64_t appended[2];
  static_assert(Warps == sizeof(std::uint64_t));
  Item items[2 * BlockThreads];
};
} // namespace cudamicroscopy::median::ranks
