// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Progress.h"
#include "fpm/Parameters.h"
#include "fpm/SequentialMaths.h"
#include "fpm/Spectra.hxx"

/** The sequential solver for any tile size: each frame in turn corrects its window of the spectrum, and the pupil.
 *
 * A window goes to the corner of the transform, not about its origin. That only tilts the field's phase, which the
 * correction keeps and the way back undoes. */
namespace cudamicroscopy::fpm::sequential
{
template <typename TExecutor>
void
CutWindows(TExecutor & executor, const Batch & batch, Index visit, View<ComplexFloat> fields)
{
  executor.Zero(fields);
  ForEach(executor, batch.pupils.size, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    const Step & step = batch.steps(visit, 0, tile);
    fields(x, y, tile) = batch.spectra(step.left + x, step.top + y, tile) * batch.pupils(x, y, tile) *
                         batch.shape.Aperture(step, int(x), int(y));
  });
}

template <typename TExecutor, typename TPixel>
void
CorrectFields(TExecutor &        executor,
              const Batch &      batch,
              View<const TPixel> frames,
              Index              visit,
              View<ComplexFloat> fields,
              View<Misfit>       misfits)
{
  const float scale = 1 / static_cast<float>(batch.shape.pixels.Count());
  Reduce(executor, fields.size, misfits, Misfit{}, Sum{}, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    const Step &   step = batch.steps(visit, 0, tile);
    const Corner & corner = batch.corners(0, 0, tile);
    const float    intensity = batch.shape.Intensity(step, frames(corner.x + x, corner.y + y, step.frame));
    const float    weight = step.weight * EdgeFade(int(x), int(fields.size.x)) * EdgeFade(int(y), int(fields.size.y));
    const ComplexFloat correction = AmplitudeCorrection(fields(x, y, tile), intensity);
    fields(x, y, tile) = correction * (weight * scale);
    return Misfit{ weight * Norm(correction), weight * intensity };
  });
}

template <typename TExecutor>
void
UpdateWindows(TExecutor &              executor,
              const Batch &            batch,
              Epoch                    epoch,
              Index                    visit,
              View<const ComplexFloat> corrections,
              View<const float>        peaks,
              View<float>              wp)
{
  if (epoch.mode != 1)
    Reduce(executor, batch.pupils.size, wp, 0.F, Maximum{}, [=] HOST_DEVICE(Index x, Index y, Index tile) {
      const Step & step = batch.steps(visit, 0, tile);
      return Norm(batch.spectra(step.left + x, step.top + y, tile)) * batch.shape.Aperture(step, int(x), int(y));
    });
  ForEach(executor, batch.pupils.size, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    const Step & step = batch.steps(visit, 0, tile);
    UpdateBin(epoch,
              corrections(x, y, tile),
              batch.shape.Aperture(step, int(x), int(y)),
              InverseSqrt(peaks(tile) + 1e-30F),
              wp(tile),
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
RunEpoch(TExecutor & executor, const Batch & batch, Epoch epoch, View<const float> peaks, const Progress & progress)
{
  const Index visits = epoch.count ? epoch.count : batch.steps.size.x;
  const auto  fields =
    executor.template Allocate<ComplexFloat>({ batch.shape.pixels.x, batch.shape.pixels.y, batch.Count() });
  const auto misfits = executor.template Allocate<Misfit>({ batch.Count(), visits });
  const auto wp = executor.template AllocateZeros<float>({ batch.Count() });
  for (Index visit = 0; visit < visits; ++visit)
  {
    progress.Report(static_cast<double>(visit) / static_cast<double>(visits));
    CutWindows(executor, batch, visit, fields);
    executor.Fft(fields, FftDirection::Inverse);
    VisitFrames(batch.frames, [&](auto frames) {
      CorrectFields(executor, batch, frames, visit, fields, misfits.Crop({ 0, visit }, { batch.Count() }));
    });
    executor.Fft(fields, FftDirection::Forward);
    UpdateWindows(executor, batch, epoch, visit, fields, peaks, wp);
  }
  RecordMisfits(executor, batch, epoch.index, misfits);
}

template <typename TExecutor>
void
Solve(TExecutor & executor, const Batch & batch, const Parameters & parameters, const Progress & progress)
{
  const auto peaks = executor.template Allocate<float>({ batch.Count() });
  FindPeaks(executor, batch.spectra, peaks);
  for (int index = 0; index < parameters.epochs; ++index)
  {
    const Epoch    epoch = ScheduleEpoch(index, parameters.epochs, parameters.step, parameters.recoverPupil);
    const Progress part =
      progress.Part(static_cast<double>(index) / parameters.epochs, (index + 1.0) / parameters.epochs);
    for (int k = 0; k < (index == 0 ? Tune("PRE0", 0) : Tune("PRE", 0)); ++k)
    {
      Epoch e = epoch;
      e.count = Min<int>(Tune("PREN", 25), batch.steps.size.x);
      RunEpoch(executor, batch, e, peaks, part);
    }
    RunEpoch(executor, batch, epoch, peaks, part);
    executor.Synchronize();
    part.Report(1);
  }
}
} // namespace cudamicroscopy::fpm::sequential
