// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "nlmeans/Kernels.cuh"
#include "nlmeans/TensorPatches.cuh"

/** Weighs the patches in shared memory against those that a warp keeps in registers. */
namespace cudamicroscopy::nlmeans::tensor
{
/** sums += a b, for 16 x 16 halves by 16 x 8. Any order of the features will do that is the same in both. */
__device__ __forceinline__ void
MultiplyAdd(float (&sums)[4], uint4 a, unsigned b0, unsigned b1)
{
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
#else
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%8}, {%0,%1,%2,%3};"
      "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%6,%7}, {%9}, {%0,%1,%2,%3};"
#endif
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b0), "r"(b1));
}

/** A thread's share of 16 pixels: a quarter of the features and of the candidates of two of them. */
template <int VRuns>
struct Queries
{
  __device__ __forceinline__ void
  Read(const Patches<VRuns> & patches, int first, float threshold)
  {
#pragma unroll
    for (int run = 0; run < VRuns; ++run)
    {
      const uint4 upper = patches.halves[run][first][threadIdx.x % 4];
      const uint4 lower = patches.halves[run][first + 8][threadIdx.x % 4];
      halves[run][0] = { upper.x, lower.x, upper.y, lower.y };
      halves[run][1] = { upper.z, lower.z, upper.w, lower.w };
    }
#pragma unroll
    for (int row = 0; row < 2; ++row)
    {
      start[row] = (threshold + patches.facts[first + 8 * row].x) / 2;
      values[row] = patches.facts[first + 8 * row].y;
    }
  }

  /** Adds eight candidates, of which this thread weighs two. */
  __device__ __forceinline__ void
  Add(const uint4 (&keys)[VRuns], float4 facts)
  {
    float products[4] = { start[0], start[0], start[1], start[1] };
#pragma unroll
    for (int run = 0; run < VRuns; ++run)
    {
      MultiplyAdd(products, halves[run][0], keys[run].x, keys[run].y);
      MultiplyAdd(products, halves[run][1], keys[run].z, keys[run].w);
    }
#pragma unroll
    for (int i = 0; i < 4; ++i)
    {
      const float weight = Weight(fmaf(2, products[i], i % 2 == 0 ? facts.x : facts.z));
      recent[i / 2].x = fmaf(weight, (i % 2 == 0 ? facts.y : facts.w) - values[i / 2], recent[i / 2].x);
      recent[i / 2].y += weight;
    }
  }

  /** Summing in two stages keeps a million small weights from being rounded away. */
  __device__ __forceinline__ void
  Settle()
  {
#pragma unroll
    for (int row = 0; row < 2; ++row)
    {
      totals[row] = { totals[row].x + recent[row].x, totals[row].y + recent[row].y };
      recent[row] = {};
    }
  }

  __device__ __forceinline__ float
  Shift(int row) const
  {
    const auto ofFour = [](float value) {
      value += __shfl_xor_sync(~0U, value, 1);
      return value + __shfl_xor_sync(~0U, value, 2);
    };
    return ofFour(totals[row].x) / ofFour(totals[row].y);
  }

  uint4 halves[VRuns][2];
  float start[2];
  float values[2];
  /** The sums of the weighted differences and of the weights. */
  float2 recent[2] = {};
  float2 totals[2] = {};
};

template <int VRuns, int VCount>
__device__ __forceinline__ void
AddCandidates(const Patches<VRuns> & patches, Queries<VRuns> (&queries)[VCount])
{
#pragma unroll 4
  for (int key = 0; key < Threads; key += 8)
  {
    uint4 keys[VRuns];
#pragma unroll
    for (int run = 0; run < VRuns; ++run)
    {
      keys[run] = patches.halves[run][key + threadIdx.x % 32 / 4][threadIdx.x % 4];
    }
    const float4 facts = *reinterpret_cast<const float4 *>(&patches.facts[key + threadIdx.x % 4 * 2]);
#pragma unroll
    for (auto & some : queries)
    {
      some.Add(keys, facts);
    }
  }
#pragma unroll
  for (auto & some : queries)
  {
    some.Settle();
  }
}
} // namespace cudamicroscopy::nlmeans::tensor
