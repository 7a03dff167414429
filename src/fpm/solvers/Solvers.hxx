// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/solvers/Solvers.h"
#include "fpm/solvers/featuredomain/FeatureDomain.hxx"
#include "fpm/solvers/quantitative/Quantitative.hxx"

namespace cudamicroscopy::fpm
{
/** The frames fix only the product of object and pupil. So that tiles agree in brightness, this makes the pupil's
 * modulus 1 where, on average, the unscattered light passes it. */
template <typename TExecutor>
void
LevelPupils(TExecutor & executor, const Batch & batch)
{
  const auto        held = executor.template Allocate<float>({ batch.Count() });
  const View<float> levels = held;
  ForEach(executor, levels.size, [=] HOST_DEVICE(Index tile, Index, Index) {
    float sum = 0;
    float weights = 0;
    for (Index i = 0; i < batch.visits.size.x * batch.visits.size.y; ++i)
    {
      const LedVisit & visit = batch.visits(i % batch.visits.size.x, i / batch.visits.size.x, tile);
      const auto       x = static_cast<int>(batch.shape.spectrum.x / 2 - visit.left);
      const auto       y = static_cast<int>(batch.shape.spectrum.y / 2 - visit.top);
      const bool       inWindow = Min(x, y) >= 0 && x < batch.shape.window.x && y < batch.shape.window.y;
      if (inWindow && visit.weight > 0 && batch.shape.Aperture(visit, x, y) == 1)
      {
        sum += visit.weight * visit.share * Abs(batch.pupils(x, y, tile));
        weights += visit.weight * visit.share;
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

template <typename TExecutor>
void
SolveTiles(TExecutor & executor, const Plan & plan, const Batch & batch, const Progress & progress)
{
  AimPupils(executor, batch);
  if (plan.parameters.hasBlank && batch.visits.size.y == 1)
  {
    FitGainsToBlank(executor, plan, batch);
  }
  Refitter<TExecutor> refitter(executor, batch, plan.parameters);
  const auto          solve = [&](const Parameters & parameters, const Progress & part) {
    switch (parameters.solver)
    {
      case Solver::Sequential:
        sequential::Solve(executor, plan, parameters, batch, refitter, part);
        return LevelPupils(executor, batch);
      case Solver::FeatureDomain: // whose pupil is too rough in single bins to level by
        return featuredomain::Solve(executor, batch, parameters, Start(executor, plan, batch), refitter, part);
      case Solver::Quantitative:
        quantitative::Solve(executor, plan, parameters, batch, refitter, part);
        return LevelPupils(executor, batch);
    }
  };
  const bool scouts = plan.parameters.Refits();
  if (scouts)
  {
    // Wrong gains and directions leave errors in the low-frequency phase and the pupil that outlast them. So a short
    // solve finds them roughly, and is thrown away.
    Parameters brief = plan.parameters;
    brief.epochs = DivideRoundingUp(brief.epochs, 4U);
    const auto pupils = executor.Clone(batch.pupils);
    solve(brief, progress.Part(0, 0.2));
    executor.Copy(pupils, batch.pupils);
    AimPupils(executor, batch);
  }
  solve(plan.parameters, progress.Part(scouts ? 0.2 : 0, 1));
}

template <typename TExecutor>
void
SolveBriefly(TExecutor & executor, const Plan & plan, const Batch & batch, const Progress & progress)
{
  constexpr int centralRepeats = 3;
  Parameters    brief;
  brief.epochs = BriefEpochs;
  brief.step = 1;
  brief.recoverPupil = plan.parameters.recoverPupil;
  AimPupils(executor, batch);
  Start(executor, plan, batch);
  RunEpochs(executor,
            batch,
            sequential::Schedule(plan, brief, batch.visits.size.x, centralRepeats),
            plan.parameters.fuse,
            progress);
}

template <typename TExecutor>
std::vector<Agreement>
CompareFrames(TExecutor & executor, const Batch & batch, Offset nudge)
{
  const auto agreements = executor.template Allocate<Agreement>({ batch.Count(), batch.visits.size.x });
  CompareFrames(executor, batch, { 0, static_cast<int>(nudge.x), static_cast<int>(nudge.y) }, agreements, true);
  return executor.ToVector(agreements);
}
} // namespace cudamicroscopy::fpm
