// SPDX-License-Identifier: Apache-2.0
#include "fpm/fused/Fused.h"
#include "fpm/fused/FusedLaunch.cuh"

namespace cudamicroscopy::fpm::sequential
{
namespace
{
/** A block owns one tile for one stretch. It makes the updates, or else adds them up in the gradients. */
template <typename TForm, bool VUpdates>
__global__ void
__launch_bounds__(TForm::Threads, TForm::BlocksPerMultiprocessor)
  EpochKernel(const __grid_constant__ Batch     batch,
              const float *                     peaks,
              const __grid_constant__ Shift     shift,
              bool                              pupilIsShared,
              const __grid_constant__ Gradients gradients)
{
  constexpr int N = TForm::N;
  __shared__ Tables<N> tables;
  __shared__ LedVisit  visits[2];

  const Stretch &                  stretch = shift.StretchOf(batch);
  const Epoch &                    epoch = stretch.epoch;
  const FusedTile<N, TForm::Parts> own(batch, shift.Tile(batch), pupilIsShared, tables);
  const PupilScale                 pupilScale(epoch, batch.shape, VUpdates ? peaks[own.tile] : 0);
  const auto                       fetch = [&](int turn) {
    own.Fetch(epoch.PositionAt(min(turn, epoch.frames - 1)), turn & 1, visits[turn & 1]);
  };
  fetch(stretch.begin);
  __syncthreads();

  Misfit total{};
  for (int turn = stretch.begin; turn < stretch.end; ++turn)
  {
    fetch(turn + 1);
    const LedVisit & visit = visits[turn & 1];
    ComplexFloat     values[N / 4];
    own.ForEachGroup(values, own.Forward(values, visit, turn & 1), [&](const PixelGroup<N> & group, int) {
      Misfit misfit{};
      group.Measure(
        batch.shape,
        visit,
        own.frames,
        tables.patches[turn & 1],
        [&] { group.ToPixels(); },
        [&](int i, float intensity, float weight) {
          ComplexFloat & field = group.values[i];
          field = field * CorrectionFactor(Norm(field) + visit.noise, intensity, weight, misfit);
        });
      group.ToFrequencies();
      // The second test changes no sum, but without it nvcc spills 32 registers.
      total = turn < 0 || visit.weight == 0 ? total : total + misfit * visit.weight;
    });
    own.Backward(values, visit, turn & 1, [&](const WindowColumn<N / 4> & column, const Role<N> &) {
      if constexpr (VUpdates)
      {
        column.Update(values, visit.weight / (N * N), epoch.objectStep, pupilScale);
      }
      else
      {
        column.AddTo(values,
                     visit.weight / (N * N),
                     &gradients.spectra(0, 0, own.tile) + (column.spectrum - own.spectrum),
                     &gradients.pupils(0, 0, own.tile) + (column.pupil - own.pupil));
      }
    });
    __syncthreads(); // the next window gives these bins to other threads
  }

  if constexpr (VUpdates)
  {
    own.StorePupil();
  }
  own.RecordMisfit(stretch, total);
}
} // namespace

bool
RunFused(cuda::Executor &           executor,
         const Batch &              batch,
         const std::vector<Epoch> & epochs,
         const View<const float> &  peaks,
         const Gradients &          gradients,
         const Progress &           progress)
{
  return WithForm(executor, batch.shape, [&](auto form) {
    using Chosen = decltype(form);
    const auto kernel = gradients.spectra.data == nullptr ? EpochKernel<Chosen, true> : EpochKernel<Chosen, false>;
    LaunchEpochs(executor, form, kernel, batch, epochs, peaks, gradients, progress);
  });
}
} // namespace cudamicroscopy::fpm::sequential
