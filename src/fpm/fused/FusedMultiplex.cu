// SPDX-License-Identifier: Apache-2.0
// An epoch over frames that several LEDs light. Registers hold one LED's field while the others wait.
#include "fpm/fused/Fused.h"
#include "fpm/fused/FusedLaunch.cuh"
#include "fpm/fused/FusedWaiting.cuh"

namespace cudamicroscopy::fpm::sequential
{
namespace
{
constexpr int MostLeds = 16;

/** ShareOverlaps for a thread's column of corrections, but for the factor of the LED's pace. */
template <int N>
__device__ __forceinline__ void
ShareOverlaps(const TileShape & shape,
              const LedVisit *  visits,
              int               leds,
              int               slot,
              const Role<N> &   role,
              ComplexFloat (&values)[N / 4])
{
  const LedVisit & own = visits[slot];
  unsigned         overlapping = 0;
  for (int other = 0; other < leds; ++other)
  {
    const bool meets =
      abs(own.left - visits[other].left) < shape.window.x && abs(own.top - visits[other].top) < shape.window.y;
    overlapping |= (meets ? 1 : 0) << other;
  }
  if (overlapping == 1U << slot)
  {
    return;
  }
  constexpr int atOnce = 8;
  Unroll<N / 4 / atOnce>([&](int group) {
    float covers[atOnce] = {};
#pragma unroll 1
    for (unsigned rest = overlapping; rest != 0; rest &= rest - 1)
    {
      const LedVisit & visit = visits[__ffs(rest) - 1];
      Unroll<atOnce>([&](int i) {
        covers[i] += visit.share * shape.Aperture(visit,
                                                  role.x + own.left - visit.left,
                                                  role.top + 4 * (atOnce * group + i) + own.top - visit.top);
      });
    }
    Unroll<atOnce>([&](int i) {
      values[atOnce * group + i] = values[atOnce * group + i] * FastDivide(own.share, FastMax(covers[i], own.share));
    });
  });
}

/** Turns the first LED's field into its correction, and leaves the factors that do so for the others. */
template <int N, int VParts>
__device__ __forceinline__ Misfit
CorrectFirstField(const FusedTile<N, VParts> & own,
                  const LedVisit *             visits,
                  int                          leds,
                  const Waiting<N> &           waiting,
                  const PixelGroup<N> &        group,
                  int                          number)
{
  float4 * const waited = &waiting.Reals(4 * number);
  float          reals[16]; // the powers, and then the factors
  const auto     sumPowers = [&] {
    Unroll<4>([&](int quad) {
      const float4 others = leds > 1 ? waited[quad * waiting.Threads] : float4{};
      const float  each[] = { others.x, others.y, others.z, others.w };
      Unroll<4>([&](int i) {
        reals[4 * quad + i] = each[i] + visits[0].noise + visits[0].share * Norm(group.values[4 * quad + i]);
      });
    });
  };
  Misfit misfit{};
  group.Measure(own.batch.shape,
                visits[0],
                own.frames,
                own.tables.patches[0],
                sumPowers,
                [&](int i, float intensity, float weight) {
                  reals[i] = CorrectionFactor(reals[i], intensity, weight, misfit);
                  group.values[i] = group.values[i] * reals[i];
                  if (i % 4 == 3)
                  {
                    waited[i / 4 * waiting.Threads] = { reals[i - 3], reals[i - 2], reals[i - 1], reals[i] };
                  }
                });
  return misfit;
}

/** A block owns one tile for one stretch. */
template <typename TForm>
__global__ void
__launch_bounds__(TForm::Threads, TForm::BlocksPerMultiprocessor)
  MultiplexKernel(const __grid_constant__ Batch batch,
                  const float *                 peaks,
                  const __grid_constant__ Shift shift,
                  bool                          pupilIsShared,
                  const __grid_constant__ Waiting<TForm::N> waiting)
{
  constexpr int N = TForm::N;
  __shared__ Tables<N> tables;
  __shared__ LedVisit  visits[MostLeds];

  const Stretch &                  stretch = shift.StretchOf(batch);
  const Epoch &                    epoch = stretch.epoch;
  const FusedTile<N, TForm::Parts> own(batch, shift.Tile(batch), pupilIsShared, tables);
  const PupilScale                 pupilScale(epoch, batch.shape, peaks[own.tile]);
  // The slots take the two halves of the table in turn.
  const auto fillRows = [&](int slot) {
    if (const int row = own.FromLast(); row < N)
    {
      tables.rowLines[slot & 1][row] = WindowLine::Row(batch.shape, visits[slot], row);
    }
  };

  Misfit total{};
  for (int turn = stretch.begin; turn < stretch.end; ++turn)
  {
    const int position = epoch.PositionAt(turn);
    own.Fetch(position, 0, visits[0]);
    bool isLit = threadIdx.x == 0;
    if (threadIdx.x > 0 && threadIdx.x < batch.visits.size.y)
    {
      visits[threadIdx.x] = batch.visits(position, threadIdx.x, own.tile);
      isLit = visits[threadIdx.x].share > 0;
    }
    const int leds = __syncthreads_count(isLit);
    fillRows(leds - 1);
    __syncthreads();

    // All fields come from the spectrum as it is now. The first comes last, to stay in the registers.
    ComplexFloat values[N / 4];
    for (int slot = leds - 1;; --slot)
    {
      if (slot > 0)
      {
        fillRows(slot - 1);
      }
      const Role<N> role = own.Forward(values, visits[slot], slot & 1);
      if (slot > 0)
      {
        __syncthreads(); // for the next use of the exchange; here the warps are still together
      }
      own.ForEachGroup(values, role, [](const PixelGroup<N> & group, int) { group.ToPixels(); });
      if (slot == 0)
      {
        break;
      }
      waiting.Keep(values, slot, visits[slot].share, slot == leds - 1);
    }
    own.ForEachGroup(values, Role<N>(Afresh(threadIdx.x)), [&](const PixelGroup<N> & group, int number) {
      const Misfit misfit = CorrectFirstField(own, visits, leds, waiting, group, number);
      total = turn < 0 || visits[0].weight == 0 ? total : total + misfit * visits[0].weight;
    });

    for (int slot = 0;;)
    {
      own.ForEachGroup(
        values, Role<N>(Afresh(threadIdx.x)), [](const PixelGroup<N> & group, int) { group.ToFrequencies(); });
      if (slot > 0)
      {
        __syncthreads(); // as late as may be, so that warps with no column of the window have gone ahead
      }
      if (slot + 1 < leds)
      {
        fillRows(slot + 1);
      }
      own.Backward(values, visits[slot], slot & 1, [&](const WindowColumn<N / 4> & column, const Role<N> & role) {
        ShareOverlaps(batch.shape, visits, leds, slot, role, values);
        column.Update(values, visits[slot].pace * visits[0].weight / (N * N), epoch.objectStep, pupilScale);
      });
      if (++slot == leds)
      {
        break;
      }
      waiting.TakeCorrected(values, slot);
    }
    __syncthreads();
  }

  own.StorePupil();
  own.RecordMisfit(stretch, total);
}
} // namespace

bool
RunMultiplexedFused(cuda::Executor &           executor,
                    const Batch &              batch,
                    const std::vector<Epoch> & epochs,
                    const View<const float> &  peaks,
                    const Progress &           progress)
{
  const auto run = [&](auto form) {
    using Chosen = decltype(form);
    constexpr Index          quads = Square(Chosen::N) / 4;
    const Index              blocks = form.BlocksPerLaunch(executor, batch.Count());
    const Index              slots = batch.visits.size.y - 1;
    const auto               fields = executor.Allocate<uint4>({ quads, slots, blocks });
    const auto               units = executor.Allocate<float>({ Chosen::Threads, slots, blocks });
    const auto               reals = executor.Allocate<float4>({ quads, 1, blocks });
    const Waiting<Chosen::N> waiting{ fields.data, units.data, static_cast<int>(slots), reals.data };
    LaunchEpochs(executor, form, MultiplexKernel<Chosen>, batch, epochs, peaks, waiting, progress);
  };
  return batch.visits.size.y <= MostLeds && WithForm(executor, batch.shape, run);
}
} // namespace cudamicroscopy::fpm::sequential
