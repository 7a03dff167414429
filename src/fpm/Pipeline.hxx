// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cpu/Parallel.h"
#include "fpm/Reconstruct.h"
#include "fpm/frames/ReadyFrames.hxx"
#include "fpm/mosaic/Mosaic.hxx"
#include "fpm/solvers/Pupils.h"
#include "fpm/solvers/Solve.hxx"

/** The whole reconstruction: bands of tiles, as many rows at a time as memory allows, solved and then blended. */
namespace cudamicroscopy::fpm
{
/** Each back end says how it shares out a batch. */
template <typename TExecutor>
void
SolveBatch(TExecutor & executor, const Plan & plan, const Batch & batch, const Progress & progress);

/** One pupil serves all tiles. */
template <typename TExecutor>
void
SpreadPupils(TExecutor & executor, View<const ComplexFloat> given, View<ComplexFloat> pupils)
{
  ForEach(executor, pupils.size, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    pupils(x, y, tile) = given(x, y, Min(tile, given.size.z - 1));
  });
}

/** How many rows of tiles go in a band: as few bands as fit in memory, of even height. */
template <typename TExecutor>
Index
RowsPerBand(const TExecutor & executor, const Plan & plan, const Frames & frames, Region tiles)
{
  const Index width = tiles.x.Count();
  const Index pixelRowBytes = frames.view.memory == executor.Home()
                                ? 0
                                : plan.PixelsOf(tiles).x.Count() * plan.frames.z * SizeOf(frames.view.type);
  const auto  bytesFor = [&](Index rows) {
    return (plan.rows.Pixels({ 0, rows }).Count() + 3) * pixelRowBytes +
           BandBytes(plan, executor.Home(), executor.Threads(), width, rows);
  };
  const Index available = executor.AvailableBytes();
  RequireMemory(executor.Home(),
                static_cast<double>(bytesFor(1)),
                available,
                "One row of tiles",
                "use smaller tiles, a lower upsampling or a smaller region");
  Index rows = Min(tiles.y.Count(), UsefulBandRows(executor.Home(), executor.Threads(), width));
  while (bytesFor(rows) > available)
  {
    --rows;
  }
  return DivideRoundingUp(tiles.y.Count(), DivideRoundingUp(tiles.y.Count(), rows));
}

/** Solves a band into spectra and pupils, and adds it to the tally. */
template <typename TExecutor>
void
SolveBand(TExecutor &        executor,
          const Plan &       plan,
          const Frames &     frames,
          Region             band,
          View<ComplexFloat> spectra,
          View<ComplexFloat> hostPupils,
          Tally &            tally,
          const Progress &   progress)
{
  const Parameters & parameters = plan.parameters;
  const Region       pixels = plan.PixelsOf(band);
  const ReadyFrames  ready = MakeReady(executor,
                                      plan,
                                      frames.view.Crop({ pixels.x.begin - frames.left, pixels.y.begin - frames.top },
                                                       { pixels.x.Count(), pixels.y.Count(), plan.frames.z }),
                                      { pixels.x.begin, pixels.y.begin });

  const Index   count = spectra.size.z;
  cpu::Executor host(executor.Threads());
  const auto    hostCorners = host.Allocate<Corner>({ 1, 1, count });
  const auto    stated = host.Allocate<Step>({ plan.frames.z, plan.MostLeds(), count });
  cpu::ParallelFor(executor.Threads(), count, [&](Index tile) {
    const Index left = plan.columns.Begin(band.x.begin + tile % band.x.Count());
    const Index top = plan.rows.Begin(band.y.begin + tile / band.x.Count());
    const Pair  centre = plan.CentreMm(plan.TileAt(left, top));
    hostCorners(0, 0, tile) = { static_cast<int>(left - pixels.x.begin), static_cast<int>(top - pixels.y.begin) };
    WriteSteps(parameters.setup,
               parameters.backgrounds,
               EdgeWeight(parameters.solver),
               plan.shape,
               centre,
               VisitOrder(parameters.setup, centre),
               stated.Slices(tile, 1));
  });
  const auto ledCounts = LedCounts(parameters.setup, VisitOrder(parameters.setup, {}));
  const auto corners = executor.Fetch(hostCorners);
  const auto steps = executor.Clone(stated);
  const auto pupils = executor.Stage(hostPupils);
  const auto misfits = executor.template Allocate<Misfit>({ parameters.epochs, 1, count });
  const auto agreements = host.Allocate<Agreement>({ parameters.measureFrames ? plan.frames.z : 0, 1, count });
  SpreadPupils(executor, executor.Clone(StartingPupils(plan, band)), pupils);
  SolveBatch(executor,
             plan,
             { ready.Shape(plan), ready.view, corners, steps, spectra, pupils, misfits, agreements, ledCounts.data() },
             progress);

  executor.Deliver(pupils, hostPupils);
  tally.AddMisfits(DenseView(executor.ToVector(misfits).data(), misfits.size));
  tally.AddSteps(
    plan, stated, parameters.Refits() ? DenseView(executor.ToVector(steps).data(), steps.size) : View<Step>(stated));
  if (parameters.measureFrames)
  {
    tally.AddAgreements(stated, agreements);
  }
}

template <typename TExecutor>
Findings
ReconstructOn(TExecutor &                executor,
              const Plan &               plan,
              const Frames &             frames,
              Region                     region,
              const View<ComplexFloat> & output,
              Sweep &                    sweep,
              const Progress &           progress)
{
  const Region needed = plan.TilesFor(region, PhaseRing);
  const Region tiles = sweep.Unsolved(needed);
  const Index  width = tiles.x.Count();
  const Index  rowsPerBand = tiles.y.Count() > 0 ? RowsPerBand(executor, plan, frames, tiles) : 1;
  const bool   isLast = region.y.end == plan.frames.y * plan.parameters.upsampling;
  const Index  firstKept =
    isLast ? needed.y.end : plan.TilesFor({ region.x, { region.y.end, region.y.end + 1 } }, PhaseRing).y.begin;
  Sweep    next{ tiles.x, {}, tiles.y.begin > needed.y.begin ? sweep.tally : Tally{} };
  Findings findings;
  findings.pupilSize = { plan.shape.window.x, plan.shape.window.y, width * tiles.y.Count() };
  findings.pupils.resize(findings.pupilSize.Count());

  const auto allPupils = DenseView(findings.pupils.data(), findings.pupilSize);

  Mosaic<TExecutor> mosaic(executor, plan, region, output);
  for (Index row = needed.y.begin; row < tiles.y.begin; ++row)
  {
    mosaic.Add(executor.Fetch(sweep.spectra.at(row)));
    if (row >= firstKept)
    {
      next.spectra[row] = sweep.spectra.at(row);
    }
  }
  for (Index row = tiles.y.begin; row < tiles.y.end; row += rowsPerBand)
  {
    const Region   band{ tiles.x, { row, Min(row + rowsPerBand, tiles.y.end) } };
    const Index    first = (row - tiles.y.begin) * width;
    const Index    count = band.y.Count() * width;
    const auto     total = static_cast<double>(findings.pupilSize.z);
    const Progress part = progress.Part(static_cast<double>(first) / total, static_cast<double>(first + count) / total);
    const auto     spectra =
      executor.template Allocate<ComplexFloat>({ plan.shape.spectrum.x, plan.shape.spectrum.y, count });
    SolveBand(executor, plan, frames, band, spectra, allPupils.Slices(first, count), next.tally, part.Part(0, 0.95));
    mosaic.Add(spectra);
    for (Index kept = Max(firstKept, row); kept < band.y.end; ++kept)
    {
      next.spectra[kept] = cpu::Executor().Allocate<ComplexFloat>({ spectra.size.x, spectra.size.y, width });
      executor.Copy(spectra.Slices((kept - row) * width, width), next.spectra[kept]);
    }
    part.Report(1);
  }
  next.tally.Report(plan.parameters, findings);
  TrimToDisc(plan.shape, allPupils, executor.Threads());
  sweep = std::move(next);
  return findings;
}
} // namespace cudamicroscopy::fpm
