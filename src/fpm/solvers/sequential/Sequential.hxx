// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/field/Rim.h"
#include "fpm/solvers/Refit.hxx"
#include "fpm/solvers/Solvers.h"
#include "fpm/solvers/Start.hxx"
#include "fpm/solvers/sequential/Passes.h"

/** The sequential solver, and the stages that the quantitative one shares with it.
 *
 * Each frame in turn replaces the modelled amplitude by the measured one, and the change corrects its window of the
 * spectrum and the pupil: alternating projections with an embedded recovery of the pupil. */
namespace cudamicroscopy::fpm::sequential
{
inline Epoch
EpochOf(const Parameters & parameters, int index, int frames, double step, bool movesPupil)
{
  // Only its step holds the pupil, which would drift away with the object over many epochs. So their sum is bounded.
  // A mosaic's corrections are aliased, which the pupil would take for aberrations.
  const double share = Min(10.0 / parameters.epochs, 1.0) * (parameters.setup.bayer == Bayer::None ? 1 : 0.25);
  const double pupilStep = movesPupil && parameters.recoverPupil ? step * share : 0;
  return { index, 0, frames, frames, static_cast<float>(step), static_cast<float>(pupilStep) };
}

/** Each epoch starts with repeats passes over the central frames. */
inline std::vector<Epoch>
Schedule(const Plan & plan, const Parameters & parameters, Index frames, int repeats)
{
  const double       decay = TraitsOf(parameters.solver).stepDecay;
  std::vector<Epoch> epochs;
  for (int index = 0; index < static_cast<int>(parameters.epochs); ++index)
  {
    const double step = parameters.step * std::pow(decay, Max(10.0 * (index + 0.5) / parameters.epochs - 4.5, 0.0));
    epochs.push_back(EpochOf(parameters, index, static_cast<int>(frames), step, true));
    epochs.back().repeats = repeats;
    epochs.back().repeatedFrames = static_cast<int>(Min(plan.centralFrames, frames));
  }
  return epochs;
}

/** Carries the middle of the spectra on in the direction of its last change, and keeps where it was. The momentum fades
 * out beyond reach, in units of the NA. */
template <typename TExecutor>
void
Extrapolate(TExecutor & executor, const Batch & batch, float momentum, float reach, View<ComplexFloat> previous)
{
  const auto  middle = batch.Middle(previous.size);
  const float perBinX = batch.shape.inverseRadiusX / reach;
  const float perBinY = batch.shape.inverseRadiusY / reach;
  ForEach(executor, middle.size, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    const float squared = Square(static_cast<float>(int(x - middle.size.x / 2)) * perBinX) +
                          Square(static_cast<float>(int(y - middle.size.y / 2)) * perBinY);
    const ComplexFloat now = middle(x, y, tile);
    middle(x, y, tile) = now + (now - previous(x, y, tile)) * (momentum * std::exp(-Square(squared)));
    previous(x, y, tile) = now;
  });
}

struct CentralPasses
{
  int count;
  /** At most. */
  float momentum;
  bool  movePupil;
  /** Whether the first passes take the bright-field frames alone, and the next ones only the nearest dark-field ones.
   */
  bool widen = false;
};

/** Passes over the central frames alone, with momentum on the low frequencies, which converge last.
 *
 * They come before any other frame is visited. Dark-field frames that meet an unsettled centre can lock fine bars half
 * a period off. */
template <typename TExecutor>
void
RunCentralPasses(TExecutor &           executor,
                 const Plan &          plan,
                 const Batch &         batch,
                 const CentralPasses & passes,
                 const Progress &      progress)
{
  constexpr float reach = 0.5F;
  const auto      previous = executor.template AllocateZeros<ComplexFloat>(batch.pupils.size);
  for (int pass = 0; pass < passes.count; ++pass)
  {
    const double done = passes.widen ? Ratio(pass, passes.count) : 1;
    const Index  wanted = done < 0.375  ? plan.FramesWithin(1)
                          : done < 0.75 ? plan.FramesWithin(1.25)
                                        : plan.centralFrames;
    const auto   frames = static_cast<int>(Min(wanted, batch.visits.size.x));
    RunEpochs(executor,
              batch,
              { EpochOf(plan.parameters, 0, frames, plan.parameters.step, passes.movePupil) },
              plan.parameters.fuse,
              progress.Part(Ratio(pass, passes.count), Ratio(pass + 1, passes.count)));
    // The last two passes settle.
    const float momentum =
      pass + 2 < passes.count ? Min(passes.momentum, static_cast<float>(pass) / static_cast<float>(pass + 3)) : 0;
    Extrapolate(executor, batch, momentum, reach, previous);
  }
}

/** Fits the gain maps to the model. */
template <typename TExecutor>
Array<FrameFit>
RefitMaps(TExecutor & executor, const Plan & plan, const Batch & batch)
{
  return RefitGainMaps(executor, batch, Min(plan.centralFrames, batch.visits.size.x), RefitSmoothing(plan.parameters));
}

/** Lowers the weight of frames that fit much worse than the best bright-field ones, as half-lit frames do. */
template <typename TExecutor>
void
WeighByFit(TExecutor & executor, const Batch & batch, View<const FrameFit> fits)
{
  ForEach(executor, { batch.Count() }, [=] HOST_DEVICE(Index tile, Index, Index) {
    const auto variance = [&](Index position) {
      return fits(position, 0, tile).residual +
             FringeVariance(batch.shape, batch.visits(position, 0, tile)) * batch.levels(0, 0, tile).brightness;
    };
    float typical = 0;
    float weights = 1e-30F;
    for (Index position = 0; position < fits.size.x; ++position)
    {
      const float weight = BrightPreference(batch.shape.DepthInsideRim(batch.visits(position, 0, tile)));
      typical += weight * variance(position);
      weights += weight;
    }
    for (Index position = 0; position < fits.size.x; ++position)
    {
      float & weight = batch.visits(position, 0, tile).weight;
      weight = weight > 0 ? RelativeWeight(variance(position), typical / weights) : 0;
    }
  });
}

/** The epochs over all frames. */
template <typename TExecutor>
void
RunAllFrames(TExecutor &           executor,
             const Plan &          plan,
             const Parameters &    parameters,
             const Batch &         batch,
             Refitter<TExecutor> & refitter,
             const Progress &      progress)
{
  // Few multiplexed frames are bright-field, so the low frequencies need repeats and momentum. Coarse pixels leave each
  // frame few measurements, and there all frequencies need it.
  const bool multiplexed = batch.visits.size.y > 1;
  const bool coarse = batch.shape.subsampling > 1;
  const auto epochs = Schedule(plan, parameters, batch.visits.size.x, multiplexed ? 3 : 0);
  if (!parameters.Refits() && !multiplexed && !coarse)
  {
    RunEpochs(executor, batch, epochs, parameters.fuse, progress);
    return;
  }
  const auto previous = executor.template AllocateZeros<ComplexFloat>(coarse ? batch.spectra.size : batch.pupils.size);
  for (const Epoch & epoch : epochs)
  {
    RunEpochs(executor,
              batch,
              { epoch },
              parameters.fuse,
              progress.Part(Ratio(epoch.index, epochs.size()), Ratio(epoch.index + 1, epochs.size())));
    if (!parameters.IsSettling(epoch.index))
    {
      refitter.Refit();
      if (multiplexed || coarse)
      {
        Extrapolate(executor, batch, epoch.index < 2 ? 0 : 0.7F, HUGE_VALF, previous);
      }
    }
  }
}

template <typename TExecutor>
void
Solve(TExecutor &           executor,
      const Plan &          plan,
      const Parameters &    parameters,
      const Batch &         batch,
      Refitter<TExecutor> & refitter,
      const Progress &      progress)
{
  Start(executor, plan, batch);
  if (batch.visits.size.y == 1)
  {
    const int           count = (14 * static_cast<int>(Min(parameters.epochs, 10U)) + 5) / 10;
    const CentralPasses passes{ count, 0.5F, true };
    for (const double part : { 0.0, 0.05 })
    {
      const auto fits = RefitMaps(executor, plan, batch);
      if (part > 0)
      {
        WeighByFit(executor, batch, fits);
      }
      RunCentralPasses(executor, plan, batch, passes, progress.Part(part, part + 0.05));
    }
    AimPupils(executor, batch);
  }
  RunAllFrames(executor, plan, parameters, batch, refitter, progress.Part(0.1, 1));
}
} // namespace cudamicroscopy::fpm::sequential
