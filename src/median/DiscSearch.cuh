// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "median/DiscTables.cuh"

/** The search among sorted samples for windows that are discs. A pixel's disc holds a sample if the sample's distance
 * from its column is less than the span of the disc at the sample's distance from its row. Both numbers are kept as
 * planes of bits, with one bit for each sample, so one instruction a plane compares 32 samples. */
namespace cudamicroscopy::median::ranks
{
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
  __shared__ DiscQueue        queue;
  const int                   count = static_cast<int>(disc.spans.size.x) - 2;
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
  const int thread = static_cast<int>(threadIdx.y * Lanes + threadIdx.x);
  bool      areFar = true;
  for (int first = 0, queued = 0, seen = 0; __syncthreads_or(unfinished); first = min(first + BlockThreads, queued))
  {
    // While no median is near, the samples that every disc holds need only be counted.
    constexpr int mostLooks = 8;
    if (areFar)
    {
      int least = INT_MAX;
      for (const Search & search : searches)
      {
        least = search.toPass >= 0 ? min(least, search.toPass) : least;
      }
      areFar = __syncthreads_and(least >= (mostLooks + 1) * BlockThreads) != 0;
    }
    int common = 0;
    for (int look = 0; queued < first + BlockThreads && seen < batch.samples && (look < mostLooks || !areFar);
         ++look, seen += BlockThreads)
    {
      const int2 added = queue.Append(disc, batch, bounds, share.block, share.sorted, seen + thread, queued, areFar);
      queued += added.x;
      common += added.y;
    }
    for (Search & search : searches)
    {
      search.toPass -= common;
    }
    __syncthreads();
    const bool             counts = first + thread < queued;
    const DiscQueue::Item  item = counts ? queue[first + thread] : DiscQueue::Item{};
    const unsigned * const distances = disc.distances.data + item.distances;
    const unsigned * const spans = disc.spans.data + item.spans;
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
        search.found = queue[first + start + median::NthSetBit(bits, within)].entry;
      }
      search.toPass -= all;
      unfinished |= search.toPass >= 0;
    }
  }
  share.Write(searches);
}
} // namespace cudamicroscopy::median::ranks
