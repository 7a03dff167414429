// SPDX-License-Identifier: Apache-2.0
// The whole-image search as a matrix product. With patches as vectors of halves, taken about the middle of the range
// and with the taps folded in, the distance is |q|^2 + |k|^2 - 2 q.k. Norms are of the rounded vectors, so rounding
// acts as a little more noise in the guide.
#include "cuda/Loops.cuh"
#include "nlmeans/TensorQueries.cuh"

namespace cudamicroscopy::nlmeans
{
namespace
{
using namespace tensor;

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
