// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/Pipeline.hxx"
#include "fpm/calibration/Trials.h"

namespace cudamicroscopy::fpm
{
template <typename TExecutor>
std::vector<Agreement>
TryOn(TExecutor &                executor,
      const Plan &               plan,
      const ReadyFrames &        frames,
      Offset                     origin,
      const std::vector<Trial> & trials,
      const std::vector<int> &   order,
      const Progress &           progress)
{
  const TileShape shape = frames.Shape(plan);
  const auto      count = static_cast<Index>(trials.size());
  const auto      visits = static_cast<Index>(order.size());
  cpu::Executor   host(executor.Threads());
  const auto      corners = host.Allocate<Corner>({ 1, 1, count });
  const auto      steps = host.Allocate<Step>({ visits, plan.MostLeds(), count });
  const auto      pupils = host.Allocate<ComplexFloat>({ shape.window.x, shape.window.y, count });
  cpu::ParallelFor(executor.Threads(), count, [&](Index tile) {
    const auto & [setup, corner] = trials[tile];
    corners(0, 0, tile) = corner;
    WriteSteps(setup,
               plan.parameters.backgrounds,
               std::nullopt,
               shape,
               plan.CentreMm(plan.TileAt(origin.x + corner.x, origin.y + corner.y)),
               order,
               steps.Slices(tile, 1));
    WriteDefocusPupil(setup, shape, pupils.Slices(tile, 1));
  });
  const auto             ledCounts = LedCounts(plan.parameters.setup, order);
  std::vector<Agreement> agreements(visits * count);
  SolveBatch(executor,
             plan,
             { shape,
               frames.view,
               executor.Fetch(corners),
               executor.Fetch(steps),
               executor.template Allocate<ComplexFloat>({ shape.spectrum.x, shape.spectrum.y, count }),
               executor.Fetch(pupils),
               executor.template Allocate<Misfit>({ plan.parameters.epochs, 1, count }),
               DenseView(agreements.data(), { visits, 1, count }),
               ledCounts.data() },
             progress);
  return agreements;
}
} // namespace cudamicroscopy::fpm
