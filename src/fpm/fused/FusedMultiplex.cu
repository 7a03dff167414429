// SPDX-License-Identifier: Apache-2.0
// An epoch over frames that several LEDs light. Registers hold one LED's field, and the others wait in global memory,
// where each thread reads back what it wrote.
#include "fpm/fused/Fused.h"
#include "fpm/fused/FusedLaunch.cuh"

#include <cub/block/block_reduce.cuh>

namespace cudamicroscopy::fpm::sequential
{
namespace
{
constexpr int MostLeds = 16;

/** A block's waiting values, with its threads' ith side by side. */
template <int N>
struct Waiting
{
  __device__ __forceinline__ ComplexFloat *
  Field(int slot, int group) const
  {
    return fields + ((blockIdx.x * slots + slot - 1) * N * N + Place(group));
  }

  __device__ __forceinline__ float *
  Factors(int group) const
  {
    return factors + (blockIdx.x * N * N + Place(group));
  }

  __device__ __forceinline__ static int
  Place(int group)
  {
    return 16 * group * Stride + Afresh(threadIdx.x);
  }

  static constexpr int Stride = 4 * N;
  ComplexFloat *       fields; // of all slots but the first
  float *              factors;
  int                  slots;
};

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
  float powers[16];
  Unroll<16>([&](int i) { powers[i] = visits[0].noise + visits[0].share * Norm(group.values[i]); });
#pragma unroll 1
  for (int slot = 1; slot < leds; ++slot)
  {
    const ComplexFloat * const field = waiting.Field(slot, number);
    Unroll<16>([&](int i) { powers[i] += visits[slot].share * Norm(field[i * waiting.Stride]); });
  }
  Misfit        misfit{};
  float * const factors = waiting.Factors(number);
  group.Measure(
    own.batch.shape,
    visits[0],
    own.frames,
    own.tables.patches[0],
    [] {},
    [&](int i, float intensity, float weight) {
      const float factor = CorrectionFactor(powers[i], intensity, weight, misfit);
      group.values[i] = group.values[i] * factor;
      factors[i * waiting.Stride] = factor;
    });
  return misfit;
}

/** A block owns one tile for one epoch. */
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
  using BlockSum = cub::BlockReduce<Misfit, TForm::Threads>;
  __shared__ Tables<N>                      tables;
  __shared__ LedVisit                       visits[MostLeds];
  __shared__ typename BlockSum::TempStorage sumStorage;

  const int                        item = shift.firstTile + blockIdx.x;
  const int                        tiles = static_cast<int>(batch.Count());
  const Epoch &                    epoch = shift.epochs[item / tiles];
  const FusedTile<N, TForm::Parts> own(batch, item % tiles, pupilIsShared, tables);
  const PupilScale                 pupilScale(epoch, batch.shape, peaks[own.tile]);
  // The slots take the two halves of the table in turn.
  const auto fillRows = [&](int slot) {
    if (const int row = own.FromLast(); row < N)
    {
      tables.rowLines[slot & 1][row] = WindowLine::Row(batch.shape, visits[slot], row);
    }
  };

  Misfit total{};
  for (int turn = epoch.FirstTurn(); turn < epoch.frames; ++turn)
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
      own.ForEachGroup(values, own.Forward(values, visits[slot], slot & 1), [](const PixelGroup<N> & group, int) {
        group.ToPixels();
      });
      if (slot == 0)
      {
        break;
      }
      ComplexFloat * const field = waiting.Field(slot, 0);
      Unroll<N / 4>([&](int i) { field[i * waiting.Stride] = values[i]; });
      __syncthreads();
    }
    own.ForEachGroup(values, Role<N>(Afresh(threadIdx.x)), [&](const PixelGroup<N> & group, int number) {
      const Misfit misfit = CorrectFirstField(own, visits, leds, waiting, group, number);
      total = turn < 0 || visits[0].weight == 0 ? total : total + misfit * visits[0].weight;
    });

    for (int slot = 0;;)
    {
      if (slot + 1 < leds)
      {
        fillRows(slot + 1);
      }
      own.ForEachGroup(
        values, Role<N>(Afresh(threadIdx.x)), [](const PixelGroup<N> & group, int) { group.ToFrequencies(); });
      own.Backward(values, visits[slot], slot & 1, [&](const WindowColumn<N / 4> & column, const Role<N> & role) {
        ShareOverlaps(batch.shape, visits, leds, slot, role, values);
        column.Update(values, visits[slot].pace * visits[0].weight / (N * N), epoch.objectStep, pupilScale);
      });
      __syncthreads();
      if (++slot == leds)
      {
        break;
      }
      const ComplexFloat * const field = waiting.Field(slot, 0);
      const float * const        factors = waiting.Factors(0);
      Unroll<N / 4>([&](int i) { values[i] = field[i * waiting.Stride] * factors[i * waiting.Stride]; });
    }
  }

  own.StorePupil();
  total = BlockSum(sumStorage).Reduce(total, Sum{});
  if (threadIdx.x == 0)
  {
    batch.misfits(epoch.index, 0, own.tile) = total;
  }
}
} // namespace

bool
RunMultiplexedFused(cuda::Executor &           executor,
                    const Batch &              batch,
                    const std::vector<Epoch> & epochs,
                    const View<const float> &  peaks,
                    const Progress &           progress)
{
  return batch.visits.size.y <= MostLeds && WithForm(executor, batch.shape, [&](auto form) {
           using Chosen = decltype(form);
           const Index              perLaunch = form.BlocksPerLaunch(executor, batch.Count());
           const Index              slots = batch.visits.size.y - 1;
           const auto               fields = executor.Allocate<ComplexFloat>({ Square(Chosen::N), slots, perLaunch });
           const auto               factors = executor.Allocate<float>({ Square(Chosen::N), 1, perLaunch });
           const Waiting<Chosen::N> waiting{ fields.data, factors.data, static_cast<int>(slots) };
           LaunchEpochs(
             executor, batch.Count(), perLaunch, epochs, progress, [&](const Shift & shift, unsigned blocks) {
               cuda::Launch(executor,
                            MultiplexKernel<Chosen>,
                            blocks,
                            Chosen::Threads,
                            form.sharedBytes,
                            batch,
                            peaks.data,
                            shift,
                            form.pupilIsShared,
                            waiting);
             });
         });
}
} // namespace cudamicroscopy::fpm::sequential
