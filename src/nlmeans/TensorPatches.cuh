// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "nlmeans/Search.h"

#include <cuda_fp16.h>

/** Patches as vectors of halves in shared memory, a block's worth at a time. */
namespace cudamicroscopy::nlmeans::tensor
{
constexpr int Threads = 256;
/** A run is the 32 halves of a patch that four threads load at once, and that two products take. */
constexpr int RunLength = 32;
constexpr int MostRuns = 4;

/** One pixel of a patch; those that pad it to whole runs have a scale of 0. */
struct Feature
{
  int   offset;
  float scale;
  char3 step;
};

struct Box
{
  Int3 corner;
  Int3 size;
};

struct Features
{
  Feature items[MostRuns * RunLength];
  float   middle;
  /** The image's six faces, where patches are mirrored, and the rest. Kept apart, the slow faces hold up few batches.
   */
  Box parts[7];
};

template <int VRuns>
struct Patches
{
  uint4 halves[VRuns][Threads][4];
  /** Minus the squared norm, or minus infinity for what is no candidate; and the value. */
  alignas(16) float2 facts[Threads];
};

__device__ inline Int3
PixelAt(int index, Int3 size)
{
  return { index % size.x, index / size.x % size.y, index / (size.x * size.y) };
}

/** Writes eight features of this thread's patch, and returns the sum of their squares. */
template <int VRuns, typename TRead>
__device__ __forceinline__ float
WriteWord(const Features & features, int word, const TRead & read, Patches<VRuns> & patches)
{
  const auto feature = [&](int i) {
    const Feature & item = features.items[8 * word + i];
    return (read(item) - features.middle) * item.scale;
  };
  unsigned packed[4];
  float    squares = 0;
#pragma unroll
  for (int i = 0; i < 4; ++i)
  {
    const __half2 pair = __floats2half2_rn(feature(2 * i), feature(2 * i + 1));
    squares = fmaf(__low2float(pair), __low2float(pair), fmaf(__high2float(pair), __high2float(pair), squares));
    memcpy(&packed[i], &pair, sizeof(pair));
  }
  patches.halves[word / 4][threadIdx.x][word % 4] = { packed[0], packed[1], packed[2], packed[3] };
  return squares;
}

/** Each thread writes the patch about one pixel of a box, unless the box has ended. */
template <int VRuns>
__device__ __forceinline__ void
Describe(const Search & search, const Features & features, const Box & box, int index, Patches<VRuns> & patches)
{
  const Int3    size = search.inputSize;
  const Int3    radius = search.patchRadius;
  const Int3    within = PixelAt(index, box.size);
  const bool    exists = within.z < box.size.z;
  const Int3    at{ box.corner.x + within.x, box.corner.y + within.y, box.corner.z + Min(within.z, box.size.z - 1) };
  const float * centre = &search.guide(at.x, at.y, at.z);
  const float   value = search.values(at.x, at.y, at.z);
  float         norm = 0;
  __syncthreads();
  if (at.x >= radius.x && at.x + radius.x < size.x && at.y >= radius.y && at.y + radius.y < size.y &&
      at.z >= radius.z && at.z + radius.z < size.z)
  {
#pragma unroll
    for (int word = 0; word < 4 * VRuns; ++word)
    {
      norm += WriteWord(
        features, word, [&](const Feature & item) { return __ldg(centre + item.offset); }, patches);
    }
  }
  else
  {
#pragma unroll 1
    for (int word = 0; word < 4 * VRuns; ++word)
    {
      norm += WriteWord(
        features,
        word,
        [&](const Feature & item) {
          return search.GuideAt(at.x + item.step.x, at.y + item.step.y, at.z + item.step.z);
        },
        patches);
    }
  }
  patches.facts[threadIdx.x] = exists && isfinite(value) ? float2{ -norm, value } : float2{ -INFINITY, 0 };
  __syncthreads();
}
} // namespace cudamicroscopy::nlmeans::tensor
