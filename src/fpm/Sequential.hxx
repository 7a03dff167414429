// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/Fused.h"
#include "fpm/Plan.h"

/** The sequential solver for any tile size: each frame in turn corrects its window of the spectrum, and the pupil.
 *
 * A window goes to the corner of the transform, not about its origin. That only tilts the field's phase, which the
 * correction keeps and the way back undoes. */
namespace cudamicroscopy::fpm::sequential
{
template <typename TExecutor>
void
CutWindows(TExecutor & executor, const Batch & batch, Index position, View<ComplexFloat> fields)
{
  executor.Zero(fields);
  ForEach(executor, batch.pupils.size, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    const Step & step = batch.steps(position, 0, tile);
    fields(x, y, tile) = batch.spectra(step.left + x, step.top + y, tile) * batch.pupils(x, y, tile) *
                         batch.shape.Aperture(step, int(x), int(y));
  });
}

template <typename TExecutor, typename TPixel>
void
CorrectFields(TExecutor &        executor,
              const Batch &      batch,
              View<const TPixel> frames,
              Index              position,
              View<ComplexFloat> fields,
              View<Misfit>       misfits)
{
  const float scale = 1 / static_cast<float>(batch.shape.pixels.Count());
  Reduce(executor, fields.size, misfits, Misfit{}, Sum{}, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    const Step &   step = batch.steps(position, 0, tile);
    const Corner & corner = batch.corners(0, 0, tile);
    const float    intensity = batch.shape.Intensity(step, frames(corner.x + x, corner.y + y, step.frame));
    const float    weight = step.weight * EdgeFade(int(x), int(fields.size.x)) * EdgeFade(int(y), int(fields.size.y));
    const float    power = Norm(fields(x, y, tile));
    const float    excess = AmplitudeExcess(power, intensity);
    fields(x, y, tile) = fields(x, y, tile) * (weight * excess * scale);
    return Misfit{ weight * excess * (excess * power), weight * intensity };
  });
}

template <typename TExecutor>
void
UpdateWindows(TExecutor &              executor,
              const Batch &            batch,
              const Epoch &            epoch,
              Index                    position,
              View<const ComplexFloat> corrections,
              View<const float>        peaks)
{
  ForEach(executor, batch.pupils.size, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    const Step & step = batch.steps(position, 0, tile);
    UpdateBin(epoch.objectStep,
              PupilScale(epoch, batch.shape, peaks(tile)),
              corrections(x, y, tile) * batch.shape.Aperture(step, int(x), int(y)),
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
  const auto fields =
    executor.template Allocate<ComplexFloat>({ batch.shape.pixels.x, batch.shape.pixels.y, batch.Count() });
  const auto misfits = executor.template Allocate<Misfit>({ batch.Count(), epoch.frames });
  for (int visit = epoch.FirstVisit(); visit < epoch.frames; ++visit)
  {
    progress.Report(Max(visit, 0) / static_cast<double>(epoch.frames));
    const Index step = epoch.StepAt(visit);
    CutWindows(executor, batch, step, fields);
    executor.Fft(fields, FftDirection::Inverse);
    VisitFrames(batch.frames, [&](auto frames) {
      CorrectFields(executor, batch, frames, step, fields, misfits.Crop({ 0, step }, { batch.Count() }));
    });
    executor.Fft(fields, FftDirection::Forward);
    UpdateWindows(executor, batch, epoch, step, fields, peaks);
  }
  RecordMisfits(executor, batch, epoch.index, misfits);
  executor.Synchronize();
}

template <typename TExecutor>
void
Solve(TExecutor & executor, const Batch & batch, const Plan & plan, const Progress & progress)
{
  const auto peaks = executor.template Allocate<float>({ batch.Count() });
  FindPeaks(executor, batch.spectra, peaks);
  const auto epochs = plan.SequentialEpochs();
  if (plan.parameters.fuse && SolveFused(executor, batch, epochs, peaks, progress))
  {
    return;
  }
  const double count = plan.parameters.epochs;
  for (const Epoch & epoch : epochs)
  {
    RunEpoch(executor, batch, epoch, peaks, progress.Part(epoch.index / count, (epoch.index + 1) / count));
  }
}
} // namespace cudamicroscopy::fpm::sequential
