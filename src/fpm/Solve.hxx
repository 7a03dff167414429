// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/FeatureDomain.hxx"
#include "fpm/Plan.h"
#include "fpm/Sequential.hxx"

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
    const float    intensity = batch.shape.Intensity(step, frames(corner.x + x, corner.y + y, step.frame));
    fields(x, y, tile) = { std::sqrt(intensity), 0 };
    return intensity * scale;
  });
}

template <typename TExecutor>
void
FillPupils(TExecutor & executor, View<const ComplexFloat> pupil, View<ComplexFloat> pupils)
{
  ForEach(executor, pupils.size, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    pupils(x, y, tile) = pupil(y * pupils.size.x + x);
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
  FillPupils(executor, upload(plan.StartingPupil()), batch.pupils);
  return energies;
}

/** Solves all tiles of a batch in step with each other. */
template <typename TExecutor>
void
SolveTogether(TExecutor & executor, const Plan & plan, const Batch & batch, const Progress & progress)
{
  const auto energies = Start(executor, plan, batch);
  if (plan.parameters.solver == Solver::Sequential)
  {
    sequential::Solve(executor, batch, plan, progress);
  }
  else
  {
    featuredomain::Solve(executor, batch, plan.parameters, energies, progress);
  }
}
} // namespace cudamicroscopy::fpm
