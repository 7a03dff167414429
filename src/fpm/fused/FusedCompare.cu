// SPDX-License-Identifier: Apache-2.0
#include "fpm/fused/Fused.h"
#include "fpm/fused/FusedLaunch.cuh"

#include <cub/block/block_reduce.cuh>

namespace cudamicroscopy::fpm::sequential
{
namespace
{
/** Frames do not depend on each other here, so small shares of them fill the last wave of blocks. */
constexpr int FramesPerBlock = 32;

/** A block owns some frames of one tile. */
template <typename TForm>
__global__ void
__launch_bounds__(TForm::Threads, TForm::BlocksPerMultiprocessor) CompareKernel(const __grid_constant__ Batch batch,
                                                                                int                           firstTile,
                                                                                bool            pupilIsShared,
                                                                                Nudge           nudge,
                                                                                View<Agreement> agreements)
{
  constexpr int N = TForm::N;
  using BlockSum = cub::BlockReduce<Agreement, TForm::Threads>;
  __shared__ Tables<N>                      tables;
  __shared__ LedVisit                       visits[2];
  __shared__ typename BlockSum::TempStorage sumStorage;

  const FusedTile<N, TForm::Parts> own(batch, firstTile + blockIdx.y, pupilIsShared, tables);
  const int                        begin = blockIdx.x * FramesPerBlock;
  const int                        end = min(begin + FramesPerBlock, static_cast<int>(batch.visits.size.x));
  own.Fetch(begin, 0, visits[0]);
  __syncthreads();
  for (int position = begin; position < end; ++position)
  {
    const int half = position & 1;
    own.Fetch(min(position + 1, end - 1), 1 - half, visits[1 - half]);
    const LedVisit & visit = visits[half];
    const Nudge      within{ 0,
                        visit.left - Clamp(visit.left - nudge.x, 0, own.stride - own.width),
                        visit.top -
                          Clamp(visit.top - nudge.y, 0, static_cast<int>(batch.shape.spectrum.y) - own.height) };
    ComplexFloat     values[N / 4];
    Agreement        sums{};
    own.ForEachGroup(values, own.Forward(values, visit, half, within), [&](const PixelGroup<N> & group, int) {
      group.Measure(
        batch.shape,
        visit,
        own.frames,
        tables.patches[half],
        [&] { group.ToPixels(); },
        [&](int i, float intensity, float weight) {
          sums = sums + Agreement::Of(Norm(group.values[i]) + visit.noise, intensity, weight);
        });
    });
    // The block waits in this sum, which frees the tables and the exchange. The next frame waits before the next sum.
    sums = BlockSum(sumStorage).Reduce(sums, Sum{});
    if (threadIdx.x == 0)
    {
      agreements(own.tile, position) = sums;
    }
  }
}
} // namespace

bool
CompareFused(cuda::Executor & executor, const Batch & batch, Nudge nudge, const View<Agreement> & agreements)
{
  static_assert(FramesPerBlock % 2 == 0);
  return WithForm(executor, batch.shape, [&](auto form) {
    using Chosen = decltype(form);
    const Index perLaunch = form.BlocksPerLaunch(executor, batch.Count());
    for (Index first = 0; first < batch.Count(); first += perLaunch)
    {
      const dim3 blocks(DivideRoundingUp<Index>(batch.visits.size.x, FramesPerBlock),
                        Min(perLaunch, batch.Count() - first));
      cuda::Launch(executor,
                   CompareKernel<Chosen>,
                   blocks,
                   Chosen::Threads,
                   form.sharedBytes,
                   batch,
                   static_cast<int>(first),
                   form.pupilIsShared,
                   nudge,
                   agreements);
    }
  });
}
} // namespace cudamicroscopy::fpm::sequential
