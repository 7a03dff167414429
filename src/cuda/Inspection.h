// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cuda_runtime_api.h>

namespace cudamicroscopy::cuda
{
/** What CUDA says of one card. A question is left as it stands here once an earlier one has ruled the card out. */
struct CardFacts
{
  int         driverVersion = CUDART_VERSION; // 0 if there is no driver
  cudaError_t counting = cudaSuccess;
  int         count = 1;
  int         computeCapability = 90;
  bool        hasMemoryPools = true;
  /** Of opening a context, and then of loading a kernel. */
  cudaError_t opening = cudaSuccess;
  cudaError_t loading = cudaSuccess;
};

constexpr int OldestComputeCapability = 75;

/** Starts CUDA on that device. */
CardFacts
Inspect(int device);

/** Loads a kernel, which has code for the same cards as all others, on the current device. */
cudaError_t
LoadAnyKernel();

/** While one lives, Inspect gives these facts for every device, so that tests can meet cards that their machine lacks.
 * Each job then starts with jobStatus. */
struct StandInCard
{
  explicit StandInCard(const CardFacts & claimed, cudaError_t status = cudaSuccess)
    : facts(claimed)
    , jobStatus(status)
  {
    current = this;
  }
  StandInCard(const StandInCard &) = delete;
  StandInCard &
  operator=(const StandInCard &) = delete;
  ~StandInCard()
  {
    current = nullptr;
  }

  CardFacts                         facts;
  cudaError_t                       jobStatus;
  static inline const StandInCard * current = nullptr;
};
} // namespace cudamicroscopy::cuda
