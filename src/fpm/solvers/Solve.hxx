// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/Plan.h"
#include "fpm/solvers/FeatureDomain.hxx"
#include "fpm/solvers/Sequential.hxx"

namespace cudamicroscopy::fpm
{
/** Each tile's most central frame, as amplitudes. */
template <typename TExecutor, typename TPixel>
void
ReadCentralFrames(TExecutor &        executor,
                  const Batch &      batch,
                  View<const TPixel> frames,
                  View<ComplexFloat> fields,
                  View<float>        energies)
{
  const float scale = 1 / static_cast<float>(batch.shape.pixels.Count());
  Reduce(executor, fields.size, energies, 0.0F, Sum{}, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    const Step &   step = batch.steps(0, 0, tile);
    const Corner & corner = batch.corners(0, 0, tile);
    // A masked pixel is infinite, and its neighbour stands in for it.
    const float own = frames(corner.x + x, corner.y + y, step.frame);
    const float value = IsFinite(own) ? own : frames(corner.x + (x > 0 ? x - 1 : 1), corner.y + y, step.frame);
    const float intensity = batch.shape.Intensity(step, IsFinite(value) ? value : 0);
    fields(x, y, tile) = { std::sqrt(intensity), 0 };
    return intensity * scale;
  });
}

/** Starts each tile from its most central frame under the LED's curved wavefront. Returns their mean intensities. */
template <typename TExecutor>
Array<float>
Start(TExecutor & executor, const Plan & plan, const Batch & batch)
{
  const auto fields =
    executor.template Allocate<ComplexFloat>({ batch.shape.pixels.x, batch.shape.pixels.y, batch.Count() });
  auto energies = executor.template Allocate<float>({ batch.Count() });
  VisitFrames(batch.frames, [&](auto frames) { ReadCentralFrames(executor, batch, frames, fields, energies); });
  const auto upload = [&](const std::vector<ComplexFloat> & values) { return executor.Clone(ViewOf(values)); };
  Modulate(executor, fields, upload(plan.Wavefront(plan.columns, 1)), upload(plan.Wavefront(plan.rows, 1)), false);
  Analyse(executor, fields, batch.spectra);
  return energies;
}

/** The frames fix only the product of object and pupil. So that tiles agree in brightness, this makes the pupil's
 * modulus 1 where, on average, the unscattered light passes it. */
template <typename TExecutor>
void
Level(TExecutor & executor, const Batch & batch)
{
  const auto        held = executor.template Allocate<float>({ batch.Count() });
  const View<float> levels = held;
  ForEach(executor, levels.size, [=] HOST_DEVICE(Index tile, Index, Index) {
    float sum = 0;
    float weights = 0;
    for (Index i = 0; i < batch.steps.size.x * batch.steps.size.y; ++i)
    {
      const Step & step = batch.steps(i % batch.steps.size.x, i / batch.steps.size.x, tile);
      const auto   x = static_cast<int>(batch.shape.spectrum.x / 2 - step.left);
      const auto   y = static_cast<int>(batch.shape.spectrum.y / 2 - step.top);
      const bool   inWindow = Min(x, y) >= 0 && x < batch.shape.window.x && y < batch.shape.window.y;
      if (inWindow && step.weight == 1 && batch.shape.Aperture(step, x, y) == 1)
      {
        sum += step.share * Abs(batch.pupils(x, y, tile));
        weights += step.share;
      }
    }
    levels(tile) = weights > 0 ? sum / weights : 1;
  });
  ForEach(executor, batch.spectra.size, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    batch.spectra(x, y, tile) = batch.spectra(x, y, tile) * levels(tile);
  });
  ForEach(executor, batch.pupils.size, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    batch.pupils(x, y, tile) = batch.pupils(x, y, tile) * (1 / levels(tile));
  });
}

/** Solves all tiles of a batch in step with each other. */
template <typename TExecutor>
void
SolveTogether(TExecutor & executor, const Plan & plan, const Batch & batch, const Progress & progress)
{
  Refitter<TExecutor> refitter(executor, batch, plan.parameters);
  const auto          solve = [&](const Parameters & parameters, const Progress & part) {
    const auto energies = Start(executor, plan, batch);
    parameters.solver == Solver::Sequential
               ? sequential::Solve(executor, batch, parameters, refitter, part)
               : featuredomain::Solve(executor, batch, parameters, energies, refitter, part);
  };
  const bool scouts = plan.parameters.Refits();
  if (scouts)
  {
    // Wrong gains and directions leave errors in the slow phase and the pupil that outlast them. So a short solve finds
    // them roughly, and is thrown away.
    Parameters brief = plan.parameters;
    brief.epochs = DivideRoundingUp(brief.epochs, 4);
    const auto pupils = executor.Clone(batch.pupils);
    solve(brief, progress.Part(0, 0.2));
    executor.Copy(pupils, batch.pupils);
  }
  solve(plan.parameters, progress.Part(scouts ? 0.2 : 0, 1));
  if (plan.parameters.solver == Solver::Sequential) // the other's pupil is too rough in single bins
  {
    Level(executor, batch);
  }
  if (batch.agreements.size.x > 0)
  {
    const auto agreements = FrameModel<TExecutor>(executor, batch).Compare();
    for (Index i = 0; i < batch.agreements.size.Count(); ++i)
    {
      batch.agreements(i / batch.Count(), 0, i % batch.Count()) = agreements[i];
    }
  }
}
} // namespace cudamicroscopy::fpm
