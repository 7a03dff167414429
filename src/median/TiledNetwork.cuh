// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cuda/Launch.cuh"
#include "median/Methods.h"
#include "median/Networks.cuh"
#include "median/TiledPatch.cuh"

/** A block reads a patch into shared memory as keys, runs a network on each of its tiles, and writes the results. */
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
template <typename TNetwork, int VBytes, typename TPatch = Patch<TNetwork, VBytes>>
__global__ void
__launch_bounds__(TPatch::Threads) Kernel(Pixels<VBytes> pixels, Tiling tiling, Order<typename TPatch::Word> order)
{
  using Word = typename TPatch::Word;
  __shared__ __align__(16) Word keys[TPatch::PaddedRows * TPatch::Pitch];
  __shared__ __align__(16) Word results[TPatch::Rows * TPatch::Width];
  __shared__ __align__(16) const void * rows[TPatch::PaddedRows * TPatch::Layers];
  const Offset                          at = tiling.CornerOf(blockIdx.x);
  const int3 corner{ static_cast<int>(at.x), static_cast<int>(at.y), static_cast<int>(at.z) };

  __builtin_assume(threadIdx.x < TPatch::Threads);
  pixels.Visit([&](const auto & samples) {
    ReadPatch<TPatch>(samples, corner, rows, keys);
    if (samples.border == Border::Zero)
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
  pixels.Visit([&](const auto & samples) { WritePatch<TPatch>(samples, corner, results); });
}

template <typename TNetwork, int VBytes>
bool
TryNetwork(cuda::Executor & executor, const Job & job)
{
  if constexpr (VBytes < 8 || TNetwork::Window.Count() <= MostSamplesOfDoubles)
  {
    if (job.Window() == TNetwork::Window)
    {
      using Sizes = Patch<TNetwork, VBytes>;
      const Tiling tiling(job.output.size, { Sizes::Width, Sizes::Height * Sizes::Layers, Sizes::Depth });
      cuda::Launch(executor,
                   Kernel<TNetwork, VBytes>,
                   static_cast<unsigned>(tiling.grid.Count()),
                   Sizes::Threads,
                   0,
                   Pixels<VBytes>(job),
                   tiling,
                   Order<typename Sizes::Word>{});
      return true;
    }
  }
  return false;
}
} // namespace cudamicroscopy::median::tiled

namespace cudamicroscopy::median
{
template <int VBytes>
bool
FilterByTiledNetwork(cuda::Executor & executor, const Job & job)
{
  return TiledNetworks::Any([&](auto network) { return tiled::TryNetwork<decltype(network), VBytes>(executor, job); });
}
} // namespace cudamicroscopy::median
