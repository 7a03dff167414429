// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cpu/Parallel.h"
#include "fpm/Background.h"
#include "fpm/Mosaic.hxx"
#include "fpm/Reconstruct.h"
#include "fpm/Solve.hxx"

/** The whole reconstruction: bands of tiles, as many rows at a time as memory allows, solved and then blended. */
namespace cudamicroscopy::fpm
{
/** Each back end says how it shares out a batch. */
template <typename TExecutor>
void
SolveBatch(TExecutor & executor, const Plan & plan, const Batch & batch, const Progress & progress);

template <typename TExecutor, typename TPixel>
void
ReadLattice(TExecutor & executor, View<const TPixel> frames, Lattice lattice, View<float> samples)
{
  ForEach(executor, lattice.size, [=] HOST_DEVICE(Index x, Index y, Index frame) {
    samples(x, y, frame) = frames(lattice.Column(x), lattice.Row(y), frame);
  });
}

template <typename TExecutor>
std::vector<float>
SampleFramesOn(TExecutor & executor, const AnyConstView & frames)
{
  const Lattice lattice(frames.size);
  const auto    samples = executor.template Allocate<float>(lattice.size);
  VisitFrames(frames, [&](auto typed) { ReadLattice(executor, typed, lattice, samples); });
  return executor.ToVector(samples);
}

template <typename TExecutor>
void
RequireFiniteFrames(TExecutor & executor, View<const float> frames)
{
  const auto flaws = executor.template Allocate<int>({ frames.size.z });
  Reduce(executor, frames.size, View<int>(flaws), 0, Maximum{}, [=] HOST_DEVICE(Index x, Index y, Index frame) {
    return IsFinite(frames(x, y, frame)) ? 0 : 1;
  });
  const auto found = executor.ToVector(flaws);
  for (Index frame = 0; frame < frames.size.z; ++frame)
  {
    RequireFinite(found[frame] == 0, frame);
  }
}

/** How many rows of tiles go in a band: as few bands as fit in memory, of even height. */
template <typename TExecutor>
Index
RowsPerBand(const TExecutor & executor, const Plan & plan, const Frames & frames, Region tiles)
{
  const Index width = tiles.x.Count();

  const Index pixelRowBytes = frames.view.memory == executor.Home()
                                ? 0
                                : plan.columns.Pixels(tiles.x).Count() * plan.frames.z * SizeOf(frames.view.type);
  const auto  bytesFor = [&](Index rows) {
    return (plan.rows.Pixels({ 0, rows }).Count() + 1) * pixelRowBytes +
           BandBytes(plan, executor.Home(), executor.Threads(), width, rows);
  };
  const Index available = executor.AvailableBytes();
  Require(bytesFor(1) <= available,
          "One row of tiles needs ",
          DescribeBytes(static_cast<double>(bytesFor(1))),
          " of ",
          executor.Home() == Memory::Host ? "" : "GPU ",
          "memory but ",
          DescribeBytes(static_cast<double>(available)),
          " is available; use smaller tiles, a lower upsampling or a smaller region.");
  Index rows = Min(tiles.y.Count(), UsefulBandRows(executor.Home(), executor.Threads(), width));
  while (bytesFor(rows) > available)
  {
    --rows;
  }
  return DivideRoundingUp(tiles.y.Count(), DivideRoundingUp(tiles.y.Count(), rows));
}

/** Solves a band into spectra, and adds its pupils and misfits to those so far. */
template <typename TExecutor>
void
SolveBand(TExecutor &        executor,
          const Plan &       plan,
          const Frames &     frames,
          Region             band,
          View<ComplexFloat> spectra,
          View<ComplexFloat> hostPupils,
          View<Misfit>       hostMisfits,
          const Progress &   progress)
{
  const Region          pixels{ plan.columns.Pixels(band.x), plan.rows.Pixels(band.y) };
  AnyConstView          resident = frames.view.Crop({ pixels.x.begin - frames.left, pixels.y.begin - frames.top },
                                           { pixels.x.Count(), pixels.y.Count(), plan.frames.z });
  std::shared_ptr<void> residentOwner;
  VisitFrames(resident, [&](auto typed) {
    const auto fetched = executor.Fetch(typed);
    resident = fetched;
    residentOwner = fetched.owner;
  });
  if (resident.type == PixelType::Float)
  {
    RequireFiniteFrames(executor, resident.As<float>());
  }

  const Index         count = spectra.size.z;
  std::vector<Corner> hostCorners(count);
  std::vector<Step>   hostSteps(count * plan.frames.z);
  cpu::ParallelFor(executor.Threads(), count, [&](Index tile) {
    const Index column = band.x.begin + tile % band.x.Count();
    const Index row = band.y.begin + tile / band.x.Count();
    hostCorners[tile] = { static_cast<int>(plan.columns.Begin(column) - pixels.x.begin),
                          static_cast<int>(plan.rows.Begin(row) - pixels.y.begin) };
    plan.WriteSteps(column, row, &hostSteps[tile * plan.frames.z]);
  });
  const auto corners = executor.Fetch(DenseView(hostCorners.data(), { 1, 1, count }));
  const auto steps = executor.Fetch(DenseView(hostSteps.data(), { plan.frames.z, 1, count }));
  const auto pupils = executor.Stage(hostPupils);
  const auto misfits = executor.Stage(hostMisfits);
  SolveBatch(executor, plan, { plan.shape, resident, corners, steps, spectra, pupils, misfits }, progress);
  executor.Deliver(pupils, hostPupils);
  executor.Deliver(misfits, hostMisfits);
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
  Sweep    next{ tiles.x, {}, tiles.y.begin > needed.y.begin ? sweep.misfits : std::vector<Pair>{} };
  Findings findings;
  findings.pupilSize = { plan.shape.window.x, plan.shape.window.y, width * tiles.y.Count() };
  findings.pupils.resize(findings.pupilSize.Count());
  std::vector<Misfit> misfits(plan.parameters.epochs * findings.pupilSize.z);
  const auto          allPupils = DenseView(findings.pupils.data(), findings.pupilSize);
  const auto          allMisfits = DenseView(misfits.data(), { plan.parameters.epochs, 1, findings.pupilSize.z });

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
    SolveBand(executor,
              plan,
              frames,
              band,
              spectra,
              allPupils.Slices(first, count),
              allMisfits.Slices(first, count),
              part.Part(0, 0.95));
    mosaic.Add(spectra);
    for (Index kept = Max(firstKept, row); kept < band.y.end; ++kept)
    {
      next.spectra[kept] = cpu::Executor().Allocate<ComplexFloat>({ spectra.size.x, spectra.size.y, width });
      executor.Copy(spectra.Slices((kept - row) * width, width), next.spectra[kept]);
    }
    part.Report(1);
  }
  findings.residuals = Residuals(allMisfits, next.misfits);
  TrimToDisc(plan.shape, allPupils, executor.Threads());
  sweep = std::move(next);
  return findings;
}
} // namespace cudamicroscopy::fpm
