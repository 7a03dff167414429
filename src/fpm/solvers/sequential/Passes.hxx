// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/fused/Fused.h"
#include "fpm/solvers/FrameModel.hxx"
#include "fpm/solvers/sequential/Multiplexing.hxx"
#include "fpm/solvers/sequential/Passes.h"

namespace cudamicroscopy::fpm
{
namespace sequential
{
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
    const LedVisit & visit = batch.visits(position, slot, tile);
    UpdateBin(epoch.objectStep,
              PupilScale(epoch, batch.shape, peaks(tile)),
              corrections(x, y, tile) * Conjugate(Tilt(visit, int(x), int(y))) *
                batch.shape.CorrectionShare(visit, int(x), int(y)),
              batch.spectra(visit.left + x, visit.top + y, tile),
              batch.pupils(x, y, tile));
  });
}

template <typename TExecutor>
void
AddWindows(TExecutor &              executor,
           const Batch &            batch,
           Index                    position,
           View<const ComplexFloat> corrections,
           const Gradients &        gradients)
{
  ForEach(executor, batch.pupils.size, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    const LedVisit &   visit = batch.visits(position, 0, tile);
    const ComplexFloat change =
      corrections(x, y, tile) * Conjugate(Tilt(visit, int(x), int(y))) * batch.shape.Aperture(visit, int(x), int(y));
    ComplexFloat & forSpectrum = gradients.spectra(visit.left + x, visit.top + y, tile);
    forSpectrum = forSpectrum + Conjugate(batch.pupils(x, y, tile)) * change;
    gradients.pupils(x, y, tile) =
      gradients.pupils(x, y, tile) + Conjugate(batch.spectra(visit.left + x, visit.top + y, tile)) * change;
  });
}

/** The greatest squared modulus of each tile's spectrum, which lies about zero frequency. */
template <typename TExecutor>
void
FindPeaks(TExecutor & executor, const Batch & batch, View<float> peaks)
{
  const View<const ComplexFloat> middle = batch.Middle(batch.shape.window);
  Reduce(executor, middle.size, peaks, 0.0F, Maximum{}, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    return Norm(middle(x, y, tile));
  });
}

/** Adds up misfits(tile, position) into one epoch's entry of each tile. */
template <typename TExecutor>
void
RecordMisfits(TExecutor & executor, const Batch & batch, int epoch, View<const Misfit> misfits)
{
  ForEach(executor, { batch.Count() }, [=] HOST_DEVICE(Index tile, Index, Index) {
    Misfit total{};
    for (Index position = 0; position < misfits.size.y; ++position)
    {
      total = total + misfits(tile, position);
    }
    batch.misfits(epoch, 0, tile) = total;
  });
}

/** The plain form of an epoch, for any tile. apply(model, position) takes each frame's corrections. */
template <typename TExecutor, typename TApply>
void
RunPlainEpoch(TExecutor &      executor,
              const Batch &    batch,
              const Epoch &    epoch,
              const Progress & progress,
              const TApply &   apply)
{
  FrameModel<TExecutor> model(executor, batch);
  const auto            misfits = executor.template Allocate<Misfit>({ batch.Count(), epoch.frames });
  for (int turn = epoch.FirstTurn(); turn < epoch.frames; ++turn)
  {
    progress.Report(Max(turn, 0) / static_cast<double>(epoch.frames));
    const Index position = epoch.PositionAt(turn);
    model.Correct(position, misfits.Crop({ 0, position }, { batch.Count() }));
    apply(model, position);
  }
  RecordMisfits(executor, batch, epoch.index, misfits);
  executor.Synchronize();
}

inline bool
CanFuse(const Batch & batch)
{
  return batch.visits.size.y == 1 && batch.shape.subsampling == 1;
}
} // namespace sequential

template <typename TExecutor>
void
RunEpochs(TExecutor &                            executor,
          const Batch &                          batch,
          const std::vector<sequential::Epoch> & epochs,
          bool                                   fuse,
          const Progress &                       progress)
{
  using namespace sequential;
  const auto peaks = executor.template Allocate<float>({ batch.Count() });
  FindPeaks(executor, batch, peaks);
  if (fuse && CanFuse(batch) && RunFused(executor, batch, epochs, peaks, {}, progress))
  {
    return;
  }
  if constexpr (std::is_same_v<TExecutor, cuda::Executor>)
  {
    if (fuse && batch.shape.subsampling == 1 && RunMultiplexedFused(executor, batch, epochs, peaks, progress))
    {
      return;
    }
  }
  for (std::size_t i = 0; i < epochs.size(); ++i)
  {
    const Progress part = progress.Part(Ratio(i, epochs.size()), Ratio(i + 1, epochs.size()));
    RunPlainEpoch(executor, batch, epochs[i], part, [&](const FrameModel<TExecutor> & model, Index position) {
      for (int slot = 0; slot < batch.ledCounts[position]; ++slot)
      {
        if (batch.ledCounts[position] > 1)
        {
          ShareOverlaps(executor, batch, position, slot, model.Fields(slot));
        }
        UpdateWindows(executor, batch, epochs[i], position, slot, model.Fields(slot), peaks);
      }
    });
  }
}

template <typename TExecutor>
void
AddGradients(TExecutor & executor, const Batch & batch, const sequential::Gradients & gradients, bool fuse)
{
  using namespace sequential;
  const Epoch once{ 0, 0, 0, static_cast<int>(batch.visits.size.x), 0, 0 };
  if (!(fuse && CanFuse(batch) && RunFused(executor, batch, { once }, {}, gradients, {})))
  {
    RunPlainEpoch(executor, batch, once, {}, [&](const FrameModel<TExecutor> & model, Index position) {
      AddWindows(executor, batch, position, model.Fields(0), gradients);
    });
  }
}

template <typename TExecutor>
void
CompareFrames(TExecutor & executor, const Batch & batch, Nudge nudge, View<Agreement> agreements, bool fuse)
{
  if constexpr (std::is_same_v<TExecutor, cuda::Executor>)
  {
    if (fuse && sequential::CanFuse(batch) && sequential::CompareFused(executor, batch, nudge, agreements))
    {
      return;
    }
  }
  FrameModel<TExecutor>(executor, batch).Compare(nudge, agreements);
}
} // namespace cudamicroscopy::fpm
