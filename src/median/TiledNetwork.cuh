// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cuda/Launch.cuh"
#include "median/Methods.h"
#include "median/Networks.cuh"
#include "median/TiledBlock.cuh"
#include "median/TiledLaunch.h"

/** The tiled kernels that are compiled with the library. */
namespace cudamicroscopy::median::tiled
{
template <typename TNetwork, typename TPatch>
__global__ void
__launch_bounds__(BlockThreads) Kernel(const __grid_constant__ TiledJob job)
{
  RunBlock<TNetwork, TPatch>(job);
}

template <typename TNetwork, int VBytes>
bool
TryNetwork(cuda::Executor & executor, const Job & job)
{
  constexpr Sides window = TNetwork::Window;
  if constexpr (VBytes < 8 || window.Count() <= MostSamplesOfDoubles)
  {
    if (job.Window() == Extent{ window.x, window.y, window.z })
    {
      constexpr bool  flat = window.z == 1;
      constexpr Sides patch{ (flat ? 512 : 256) / Max(VBytes, 4), !flat ? 8 : window.y <= 7 ? 16 : 32, flat ? 1 : 4 };
      const TiledJob  tiled = TiledJobOf(job, patch);
      cuda::Launch(executor,
                   Kernel<TNetwork, Patch<TNetwork, VBytes, patch.x, patch.y, patch.z>>,
                   tiled.grid.Count(),
                   BlockThreads,
                   0,
                   tiled);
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
