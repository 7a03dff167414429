// SPDX-License-Identifier: Apache-2.0
// The whole-image search as a matrix product. With patches as vectors of halves, taken about the middle of the range
// and with the taps folded in, the distance is |q|^2 + |k|^2 - 2 q.k. Norms are of the rounded vectors, so rounding
// acts as a little more noise in the guide.
#include "cuda/Loops.cuh"
#include "nlmeans/Kernels.cuh"

#include <cuda_fp16.h>

namespace cudamicroscopy::nlmeans
{
namespace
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

__device__ Int3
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

/** A block owns VBatches times 256 consecutive pixels, and passes all others through shared memory, 256 at a time. A
 * warp owns 32 pixels of each batch, whose patches stay in registers. */
template <int VRuns, int VBatches>
__global__ void
__launch_bounds__(Threads, 1)
  TensorCoreKernel(const __grid_constant__ Search search, const __grid_constant__ Features features)
{
  extern __shared__ uint4 shared[];
  auto &                  patches = *reinterpret_cast<Patches<VRuns> *>(shared);
  const int               firstQuery = threadIdx.x / 32 * 32 + threadIdx.x % 32 / 4;
  const auto              ownIndex = [&](int batch) { return (blockIdx.x * VBatches + batch) * Threads + threadIdx.x; };

  Queries<VRuns> queries[2 * VBatches];
  bool           wanted = false;
#pragma unroll
  for (int batch = 0; batch < VBatches; ++batch)
  {
    const Int3 out = PixelAt(ownIndex(batch), search.outputSize);
    wanted |= out.z < search.outputSize.z && search.Wants(out.x, out.y, out.z);
    Describe(search, features, { search.start, search.outputSize }, ownIndex(batch), patches);
    queries[2 * batch].Read(patches, firstQuery, search.threshold);
    queries[2 * batch + 1].Read(patches, firstQuery + 16, search.threshold);
  }
  wanted = __syncthreads_or(wanted);
#pragma unroll 1
  for (const Box & part : features.parts)
  {
    for (int first = 0; wanted && first < part.size.x * part.size.y * part.size.z; first += Threads)
    {
      Describe(search, features, part, first + threadIdx.x, patches);
      AddCandidates(patches, queries);
    }
  }
#pragma unroll
  for (int batch = 0; batch < VBatches; ++batch)
  {
    __syncthreads();
#pragma unroll
    for (int i = 0; i < 4; ++i)
    {
      const float shift = queries[2 * batch + i / 2].Shift(i % 2);
      if (threadIdx.x % 4 == 0)
      {
        patches.facts[firstQuery + 8 * i].x = shift;
      }
    }
    __syncthreads();
    if (const Int3 out = PixelAt(ownIndex(batch), search.outputSize); out.z < search.outputSize.z)
    {
      search.Finish(out.x, out.y, out.z, patches.facts[threadIdx.x].x);
    }
  }
}

template <int VRuns, int VBatches>
bool
TryRuns(cuda::Executor & executor, const Search & search, const Features & features, int length)
{
  if (length > VRuns * RunLength || Index{ sizeof(Patches<VRuns>) } > executor.SharedBytesPerBlock())
  {
    return false;
  }
  const int blocks = DivideRoundingUp<int>(search.output.size.Count(), VBatches * Threads);
  cuda::Launch(executor, TensorCoreKernel<VRuns, VBatches>, blocks, Threads, sizeof(Patches<VRuns>), search, features);
  return true;
}

void
Peel(Int3 size, Int3 radius, Box (&parts)[7])
{
  Box   rest{ {}, size };
  Box * next = parts;
  for (const auto axis : { &Int3::z, &Int3::y, &Int3::x })
  {
    for (const bool front : { true, false })
    {
      Box face = rest;
      face.size.*axis = Min(radius.*axis, rest.size.*axis);
      rest.size.*axis -= face.size.*axis;
      (front ? rest : face).corner.*axis += (front ? face : rest).size.*axis;
      *next++ = face;
    }
  }
  *next = rest;
}

/** Minus the guide's lowest value, and its highest. */
std::vector<float>
ExtremesOf(cuda::Executor & executor, const View<const float> & guide)
{
  const auto extremes = executor.Allocate<float>({ 2 });
  cuda::Reduce<float>(
    executor,
    { guide.size.Count(), 1, 2 },
    extremes,
    -INFINITY,
    Maximum{},
    [=] __device__(Index i, Index, Index side) -> float { return side == 0 ? -guide.data[i] : guide.data[i]; });
  return executor.ToVector(extremes);
}
} // namespace

bool
SearchOnTensorCores(cuda::Executor & executor, const Search & search)
{
  const Int3 radius = search.patchRadius;
  const Int3 sides{ 2 * radius.x + 1, 2 * radius.y + 1, 2 * radius.z + 1 };
  const int  length = sides.x * sides.y * sides.z;
  if (length > MostRuns * RunLength)
  {
    return false;
  }
  Features features{};
  float    tapSum = 0;
  for (int i = 0; i < length; ++i)
  {
    const Int3  step{ i % sides.x - radius.x, i / sides.x % sides.y - radius.y, i / (sides.x * sides.y) - radius.z };
    const float tap =
      search.taps[0][std::abs(step.x)] * search.taps[1][std::abs(step.y)] * search.taps[2][std::abs(step.z)];
    features.items[i] = { (step.z * search.inputSize.y + step.y) * search.inputSize.x + step.x,
                          std::sqrt(tap),
                          make_char3(step.x, step.y, step.z) };
    tapSum += tap;
  }
  Peel(search.inputSize, radius, features.parts);
  const std::vector<float> extremes = ExtremesOf(executor, search.guide);
  features.middle = (extremes[1] - extremes[0]) / 2;
  // Rounding to halves moves an exponent by about 2^-13 of the longest vector, so by up to 2% at this length.
  constexpr float longest = 160;
  return (extremes[1] + extremes[0]) / 2 * std::sqrt(tapSum) <= longest &&
         (TryRuns<1, 2>(executor, search, features, length) || TryRuns<2, 2>(executor, search, features, length) ||
          TryRuns<MostRuns, 1>(executor, search, features, length));
}
} // namespace cudamicroscopy::nlmeans
