// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cuda/Loops.cuh"
#include "median/RankSearch.cuh"

/** The search among sorted samples for windows that are discs. A pixel's disc holds a sample if the sample's distance
 * from its column is less than the span of the disc at the sample's distance from its row. Both numbers are kept as
 * planes of bits, with one bit for each sample, so one instruction a plane compares 32 samples. */
namespace cudamicroscopy::median::ranks
{
struct Disc
{
  /** Footprint::RowReaches(). */
  const int * reaches;
  int         count;
  /** For each plane and each place of a sample within reach of a block, the bits of the block's 32 columns, or rows. */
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
  return { PlanesOf(batch), batch.window.x + Lanes - 1 };
}

inline Extent
SizeOfSpans(const Batch & batch)
{
  return { PlanesOf(batch),
           batch.window.y + (1 << batch.heightBits) - 1,
           batch.window.z + (Lanes >> batch.heightBits) - 1 };
}

/** Fills the distances and the spans. */
inline void
SliceIntoPlanes(cuda::Executor & executor, const Batch & batch, const Disc & disc)
{
  const int3 window = batch.window;
  const int  heightBits = batch.heightBits;
  ForEach(executor, disc.distances.size, [=] HOST_DEVICE(Index plane, Index x, Index) {
    unsigned bits = 0;
    for (int column = 0; column < Lanes; ++column)
    {
      const int signedDistance = static_cast<int>(x) - column - window.x / 2;
      bits |= (Min(Max(signedDistance, -signedDistance), window.x / 2 + 1) >> plane & 1U) << column;
    }
    disc.distances(plane, x) = bits;
  });
  ForEach(executor, disc.spans.size, [=] HOST_DEVICE(Index plane, Index y, Index z) {
    unsigned bits = 0;
    for (int row = 0; row < Lanes; ++row)
    {
      const Index down = y - (row & ((1 << heightBits) - 1));
      const Index deep = z - (row >> heightBits);
      const bool  inBox = down >= 0 && down < window.y && deep >= 0 && deep < window.z;
      bits |= ((inBox ? disc.reaches[deep * window.y + down] + 1 : 0) >> plane & 1U) << row;
    }
    disc.spans(plane, y, z) = bits;
  });
}

/** One plane of the samples of a round, of which each warp brings 32. */
struct alignas(16) DiscPlane
{
  unsigned columns[Warps][Lanes];
  unsigned rows[Warps][Lanes];
};

/** How many samples of a pixel's disc count. */
__device__ inline int
Overlap(const Disc & disc, const Bounds & bounds, int3 at, int3 window)
{
  if (bounds.Holds(at) && bounds.Holds({ at.x + window.x - 1, at.y + window.y - 1, at.z + window.z - 1 }))
  {
    return disc.count;
  }
  const int middle = at.x + window.x / 2;
  int       count = 0;
  for (int z = max(bounds.begin.z - at.z, 0); z < min(bounds.end.z - at.z, window.z); ++z)
  {
    for (int y = max(bounds.begin.y - at.y, 0); y < min(bounds.end.y - at.y, window.y); ++y)
    {
      const int reach = disc.reaches[z * window.y + y];
      count += max(min(middle + reach + 1, bounds.end.x) - max(middle - reach, bounds.begin.x), 0);
    }
  }
  return count;
}

template <typename T>
__global__ void
__launch_bounds__(BlockThreads)
  DiscSearchKernel(Samples<T> samples, Batch batch, Disc disc, const std::uint64_t * entries)
{
  extern __shared__ DiscPlane planes[];
  const int                   count = static_cast<int>(disc.spans.size.x);
  const Share<T>              share(samples, batch, entries);
  const Bounds                bounds(samples, batch, share.corner);
  const int3                  window = batch.window;

  Search searches[RowsPerThread];
  bool   unfinished = false;
#pragma unroll
  for (int i = 0; i < RowsPerThread; ++i)
  {
    if (share.Exists(i))
    {
      searches[i].toPass = (Overlap(disc, bounds, share.Pixel(i), window) - 1) / 2;
      unfinished = true;
    }
  }
  for (int first = 0; __syncthreads_or(unfinished); first += BlockThreads)
  {
    const int      entry = first + threadIdx.y * Lanes + threadIdx.x;
    const int3     at = batch.PositionOf(static_cast<unsigned>(share.sorted[min(entry, batch.samples - 1)]));
    const unsigned x = at.x - share.block.x;
    const unsigned y = at.y - share.block.y;
    const unsigned z = at.z - share.block.z;
    const bool     counts = entry < batch.samples && bounds.Holds(at) && x < disc.distances.size.y &&
                        y < disc.spans.size.y && z < disc.spans.size.z;
    const unsigned * const distances = &disc.distances(0, counts ? x : 0);
    const unsigned * const spans = &disc.spans(0, counts ? y : 0, counts ? z : 0);
    for (int plane = 0; plane < count; ++plane)
    {
      planes[plane].columns[threadIdx.y][threadIdx.x] = Transpose(__ldg(distances + plane));
      planes[plane].rows[threadIdx.y][threadIdx.x] = Transpose(counts ? __ldg(spans + plane) : 0);
    }
    __syncthreads();
    if (!unfinished)
    {
      continue;
    }

    unsigned held[Warps][RowsPerThread] = {};
#pragma unroll 1
    for (int plane = 0; plane < count; ++plane)
    {
#pragma unroll
      for (int word = 0; word < Warps; ++word)
      {
        const unsigned distance = planes[plane].columns[word][threadIdx.x];
        const uint4    four = reinterpret_cast<const uint4 *>(planes[plane].rows[word])[threadIdx.y];
        const unsigned span[RowsPerThread] = { four.x, four.y, four.z, four.w };
#pragma unroll
        for (int i = 0; i < RowsPerThread; ++i)
        {
          // The highest plane in which they differ decides.
          held[word][i] = (~distance & span[i]) | (~(distance ^ span[i]) & held[word][i]);
        }
      }
    }
    unfinished = false;
#pragma unroll
    for (int i = 0; i < RowsPerThread; ++i)
    {
      Search & search = searches[i];
      int      all = 0;
#pragma unroll
      for (int word = 0; word < Warps; ++word)
      {
        all += __popc(held[word][i]);
      }
      if (search.toPass >= 0 && search.toPass < all)
      {
        int      start = 0;
        int      within = 0;
        unsigned bits = 0;
#pragma unroll
        for (int word = 0, left = search.toPass; word < Warps; left -= __popc(held[word++][i]))
        {
          start = left >= 0 ? word * Lanes : start;
          bits = left >= 0 ? held[word][i] : bits;
          within = left >= 0 ? left : within;
        }
        search.found = first + start + median::NthSetBit(bits, within);
      }
      search.toPass -= all;
      unfinished |= search.toPass >= 0;
    }
  }
  share.Write(searches);
}
} // namespace cudamicroscopy::median::ranks
