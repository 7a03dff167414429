// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "median/Orders.cuh"
#include "median/TiledPatch.cuh"

/** A block reads a patch into shared memory as keys, runs a network on each of its tiles, and writes the results. NVRTC
 * compiles this too, so it uses no standard header. */
namespace cudamicroscopy::median::tiled
{
/** Runs the network on keys of type T that lie VStride apart. */
template <typename TNetwork, typename TPatch, int VStride, typename TOrder, typename T>
__device__ __forceinline__ void
RunTiles(const TOrder & order, const T * keys, T * results)
{
  constexpr unsigned columns = TPatch::Width / TPatch::TileWidth;
  constexpr unsigned rows = TPatch::Height / TPatch::TileHeight;
  constexpr unsigned count = columns * rows * (TPatch::Depth / TPatch::TileDepth);
  constexpr int      inRow = VStride * TPatch::Pitch;
  constexpr int      outRow = VStride * TPatch::Width;
  const Cursor<const T, VStride, inRow, inRow * TPatch::PaddedHeight> in{ keys };
  const Cursor<T, VStride, outRow, outRow * TPatch::Height>           out{ results };
#pragma unroll 1
  for (unsigned tile = threadIdx.x; tile < count; tile += TPatch::Threads)
  {
    const int x = tile % columns * TPatch::TileWidth;
    const int y = tile / columns % rows * TPatch::TileHeight;
    const int z = tile / (columns * rows) * TPatch::TileDepth;
    TNetwork::Run(order, decltype(in){ &in(x, y, z) }, decltype(out){ &out(x, y, z) });
  }
}

/** A block owns a patch. A thread owns a few of its tiles, one at a time. */
template <typename TNetwork, typename TPatch>
__device__ __forceinline__ void
RunBlock(const TiledJob & job)
{
  using Word = typename TPatch::Word;
  __shared__ __align__(16) Word keys[TPatch::PaddedRows * TPatch::Pitch];
  __shared__ __align__(16) Word results[TPatch::Rows * TPatch::Width];
  __shared__ __align__(16) const void * rows[TPatch::PaddedRows * TPatch::Layers];
  const unsigned                        row = blockIdx.x / job.grid.x;
  const int3                            corner{ static_cast<int>(blockIdx.x % job.grid.x * TPatch::Width),
                     static_cast<int>(row % job.grid.y * TPatch::Height * TPatch::Layers),
                     static_cast<int>(row / job.grid.y * TPatch::Depth) };
  const Order<Word>                     order{ job.one, job.minusOne };

  __builtin_assume(threadIdx.x < TPatch::Threads);
  VisitPixels<TPatch>(job, [&](const auto & samples) {
    ReadPatch<TPatch>(samples, corner, rows, keys);
    if (job.isZeroOutside)
    {
      ZeroOutside<TPatch>(samples, corner, keys);
    }
  });
  __syncthreads();
  if constexpr (!TPatch::Paired)
  {
    RunTiles<TNetwork, TPatch, 1>(order, keys, results);
  }
  else
  {
#if __CUDA_ARCH__ >= 900
    RunTiles<TNetwork, TPatch, 1>(PairOrder{ order }, keys, results);
#else
#  pragma unroll 1
    for (int layer = 0; layer < TPatch::Layers; ++layer)
    {
      RunTiles<TNetwork, TPatch, 2>(
        order, reinterpret_cast<const short *>(keys) + layer, reinterpret_cast<short *>(results) + layer);
    }
#endif
  }
  __syncthreads();
  VisitPixels<TPatch>(job, [&](const auto & samples) { WritePatch<TPatch>(samples, corner, results); });
}
} // namespace cudamicroscopy::median::tiled
