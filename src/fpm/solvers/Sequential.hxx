// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/fused/Fused.h"
#include "fpm/solvers/Multiplexing.hxx"
#include "fpm/solvers/Refit.hxx"

/** The sequential solver for any tile size: each frame in turn corrects its windows of the spectrum, and the pupil. */
namespace cudamicroscopy::fpm::sequential
{
/** Turns the first LED's fields into their corrections. If there are more LEDs, others holds the intensity that they
 * add, and receives the factor that corrects their fields too. */
template <bool VMultiplexed, typename TExecutor, typename TPixel>
void
CorrectFields(TExecutor &        executor,
              const Batch &      batch,
              View<const TPixel> frames,
              Index              position,
              View<ComplexFloat> fields,
              View<float>        others,
              View<Misfit>       misfits)
{
  const float scale = 1 / static_cast<float>(batch.shape.pixels.Count());
  Reduce(executor, others.size, misfits, Misfit{}, Sum{}, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    const Step &   step = batch.steps(position, 0, tile);
    const Corner & corner = batch.corners(0, 0, tile);
    const float    power = step.share * Norm(fields(x, y, tile)) + (VMultiplexed ? others(x, y, tile) : 0);
    const float    intensity = batch.shape.Target(step, frames(corner.x + x, corner.y + y, step.frame), power);
    const float    weight = step.weight * EdgeFade(int(x), int(fields.size.x)) * EdgeFade(int(y), int(fields.size.y));
    const float    excess = AmplitudeExcess(power, intensity);
    fields(x, y, tile) = fields(x, y, tile) * (weight * excess * scale);
    if (VMultiplexed)
    {
      others(x, y, tile) = weight * excess * scale;
    }
    return Misfit{ weight * excess * (excess * power), weight * intensity };
  });
}

template <typename TExecutor>
void
UpdateWindows(TExecutor &              executor,
              const Batch &            batch,
              const Epoch &            epoch,
              Index                    position,
              int                      slot,
              View<const ComplexFloat> corrections,
              View<const float>        peaks)
{
  ForEach(executor, batch.pupils.size, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    const Step & step = batch.steps(position, slot, tile);
    UpdateBin(epoch.objectStep,
              PupilScale(epoch, batch.shape, peaks(tile)),
              corrections(x, y, tile) * batch.shape.Uptake(step, int(x), int(y)),
              batch.spectra(step.left + x, step.top + y, tile),
              batch.pupils(x, y, tile));
  });
}

/** The greatest squared modulus of each tile's spectrum. */
template <typename TExecutor>
void
FindPeaks(TExecutor & executor, View<const ComplexFloat> spectra, View<float> peaks)
{
  Reduce(executor, spectra.size, peaks, 0.0F, Maximum{}, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    return Norm(spectra(x, y, tile));
  });
}

/** Adds up misfits(tile, visit) into one epoch's entry of each tile. */
template <typename TExecutor>
void
RecordMisfits(TExecutor & executor, const Batch & batch, int epoch, View<const Misfit> misfits)
{
  ForEach(executor, { batch.Count() }, [=] HOST_DEVICE(Index tile, Index, Index) {
    Misfit total{};
    for (Index visit = 0; visit < misfits.size.y; ++visit)
    {
      total = total + misfits(tile, visit);
    }
    batch.misfits(epoch, 0, tile) = total;
  });
}

template <typename TExecutor>
void
RunEpoch(TExecutor &       executor,
         const Batch &     batch,
         const Epoch &     epoch,
         View<const float> peaks,
         const Progress &  progress)
{
  FrameModel<TExecutor> model(executor, batch);
  const auto            misfits = executor.template Allocate<Misfit>({ batch.Count(), epoch.frames });
  for (int visit = epoch.FirstVisit(); visit < epoch.frames; ++visit)
  {
    progress.Report(Max(visit, 0) / static_cast<double>(epoch.frames));
    const Index step = epoch.StepAt(visit);
    const int   leds = batch.ledCounts[step];
    const auto  misfit = misfits.Crop({ 0, step }, { batch.Count() });
    model.Form(step);
    VisitFrames(batch.frames, [&](auto frames) {
      leds > 1 ? CorrectFields<true>(executor, batch, frames, step, model.Fields(0), model.others, misfit)
               : CorrectFields<false>(executor, batch, frames, step, model.Fields(0), model.others, misfit);
    });
    for (int slot = 1; slot < leds; ++slot)
    {
      Scale(executor, model.others, model.Fields(slot));
    }
    executor.Fft(model.Fields(0, leds), FftDirection::Forward);
    for (int slot = 0; slot < leds; ++slot)
    {
      if (leds > 1)
      {
        ShareOverlaps(executor, batch, step, slot, model.Fields(slot), model.others);
      }
      UpdateWindows(executor, batch, epoch, step, slot, model.Fields(slot), peaks);
    }
  }
  RecordMisfits(executor, batch, epoch.index, misfits);
  executor.Synchronize();
}

template <typename TExecutor>
void
Solve(TExecutor &           executor,
      const Batch &         batch,
      const Parameters &    parameters,
      Refitter<TExecutor> & refitter,
      const Progress &      progress)
{
  const auto peaks = executor.template Allocate<float>({ batch.Count() });
  FindPeaks(executor, batch.spectra, peaks);
  const auto epochs = SequentialEpochs(parameters, static_cast<int>(batch.steps.size.x));
  const auto fuse = [&](const std::vector<Epoch> & some, const Progress & part) {
    return parameters.fuse && batch.steps.size.y == 1 && SolveFused(executor, batch, some, peaks, part);
  };
  if (!parameters.Refits() && fuse(epochs, progress))
  {
    return;
  }

  const bool multiplexed = batch.steps.size.y > 1;
  const auto previous =
    multiplexed ? executor.template AllocateZeros<ComplexFloat>(batch.pupils.size) : Array<ComplexFloat>{};
  const double count = parameters.epochs;
  for (const Epoch & epoch : epochs)
  {
    const Progress part = progress.Part(epoch.index / count, (epoch.index + 1) / count);
    if (!fuse({ epoch }, part))
    {
      RunEpoch(executor, batch, epoch, peaks, part);
    }
    refitter.After(epoch.index);
    if (multiplexed && !parameters.IsSettling(epoch.index))
    {
      Extrapolate(executor, batch, epoch.index < 2 ? 0 : 0.7F, previous);
    }
  }
}
} // namespace cudamicroscopy::fpm::sequential
