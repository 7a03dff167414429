// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/numerics/ParabolaVertex.h"
#include "fpm/solvers/Start.hxx"
#include "fpm/solvers/Visits.h"
#include "fpm/solvers/sequential/Passes.h"

/** Corrections to the visits of tiles, from how well their frames agree with the model. stated holds the visits as the
 * setup has them, and agreements are as CompareFrames gives them. */
namespace cudamicroscopy::fpm
{
/** Whether a frame is lit clear of the aperture's rim, so that its gain and direction can be told from the model. */
HOST_DEVICE inline bool
IsRefittable(const LedVisit & stated)
{
  return stated.weight == 1 && stated.rimShift == 0;
}

/** The bright-field frames of single LEDs are left to their maps. The model cannot tell their gains from the pupil's
 * modulus where their light passes it. */
HOST_DEVICE inline bool
HasFreeGain(const Batch & batch, const LedVisit & stated)
{
  return IsRefittable(stated) && (batch.visits.size.y > 1 || batch.shape.DepthInsideRim(stated) < 0);
}

/** Brings each frame's brightness to the model's, and keeps each tile's own. */
template <typename TExecutor>
void
RefitGains(TExecutor & executor, const Batch & batch, View<const LedVisit> stated, View<const Agreement> agreements)
{
  constexpr double   mostGain = 16;
  const Extent       size{ batch.visits.size.x, 1, batch.Count() };
  const auto         heldGains = executor.template Allocate<double>(size);
  const auto         heldSums = executor.template Allocate<ComplexDouble>({ batch.Count() });
  const View<double> gains = heldGains;
  // The tile's brightness before and after, as one complex number.
  const View<ComplexDouble> brightness = heldSums;
  Reduce(executor, size, brightness, ComplexDouble{}, Sum{}, [=] HOST_DEVICE(Index position, Index, Index tile) {
    const Agreement & sums = agreements(tile, position);
    const LedVisit &  visit = batch.visits(position, 0, tile);
    const double      now = visit.gain / stated(position, 0, tile).gain;
    const bool        known = HasFreeGain(batch, stated(position, 0, tile)) && sums.Cross() > 0;
    // A model that explains a frame poorly is also too weak, which would pass for a gain. So it is trusted less.
    const double trust = std::pow(1 - sums.Unexplained(), 16.0);
    const double gain =
      Clamp(known ? now * std::pow(sums.model / sums.Cross(), 2 * trust) : now, 1 / mostGain, mostGain);
    gains(position, 0, tile) = gain;
    return ComplexDouble(1, gain) * (visit.weight * sums.signal / now);
  });
  ForEach(executor, size, [=] HOST_DEVICE(Index position, Index, Index tile) {
    const LedVisit & given = stated(position, 0, tile);
    if (brightness(tile).im > 0)
    {
      const auto gain = static_cast<float>(
        HasFreeGain(batch, given) ? gains(position, 0, tile) * brightness(tile).re / brightness(tile).im : 1);
      batch.visits(position, 0, tile).gain = given.gain * gain;
      batch.visits(position, 0, tile).noise = given.noise * gain;
    }
  });
}

/** Moves the LEDs in one slot towards the best fit. The slices of agreements are for where they are, and for a bin to
 * the left, right, up and down. */
template <typename TExecutor>
void
RefitDirections(TExecutor &           executor,
                const Batch &         batch,
                int                   slot,
                View<const LedVisit>  stated,
                View<const Agreement> agreements)
{
  ForEach(executor, { batch.visits.size.x, batch.Count() }, [=] HOST_DEVICE(Index position, Index tile, Index) {
    LedVisit & visit = batch.visits(position, slot, tile);
    if (!IsRefittable(stated(position, 0, tile)) || visit.share == 0)
    {
      return;
    }
    const auto cost = [&](int slice) { return agreements(tile, position, slice).Unexplained(); };
    const Pair start = ShiftOf(batch.shape, stated(position, slot, tile));
    Pair       shift = ShiftOf(batch.shape, visit);
    for (int axis = 0; axis < 2; ++axis)
    {
      const double most = MostDrift / (axis == 0 ? batch.shape.inverseRadiusX : batch.shape.inverseRadiusY);
      const double move = ParabolaVertex(cost(2 * axis + 1), cost(0), cost(2 * axis + 2), 1);
      shift[axis] = Clamp(shift[axis] + move, start[axis] - most, start[axis] + most);
    }
    SetShift(batch.shape, shift, visit);
  });
}

/** Corrects a batch's gains and directions between epochs, if the parameters ask for that. Each tile has its own. */
template <typename TExecutor>
class Refitter
{
public:
  Refitter(TExecutor & executor, const Batch & batch, const Parameters & parameters)
    : m_Executor(executor)
    , m_Batch(batch)
    , m_Parameters(parameters)
    , m_Stated(parameters.Refits() ? executor.Clone(batch.visits) : Array<LedVisit>{})
  {}

  void
  Refit()
  {
    // A refit of the directions costs more than two epochs. After the first few, every second one finds as much, since
    // what is left shows only as the model follows.
    constexpr int firstTurns = 4;
    const int     turn = m_Turns++;
    const bool    aims = m_Parameters.refineDirections && (turn < firstTurns || turn % 2 == 1);
    if (!aims && !m_Parameters.recoverGains)
    {
      return;
    }
    const auto agreements =
      m_Executor.template Allocate<Agreement>({ m_Batch.Count(), m_Batch.visits.size.x, aims ? 5 : 1 });
    CompareFrames(m_Executor, m_Batch, {}, agreements.Slices(0, 1), m_Parameters.fuse);
    if (aims)
    {
      // All slots are compared with the visits as they were.
      const auto held = m_Batch.visits.size.y > 1 ? m_Executor.Clone(m_Batch.visits) : Array<LedVisit>{};
      Batch      before = m_Batch;
      before.visits = held.data != nullptr ? held : m_Batch.visits;
      for (int slot = 0; slot < m_Batch.visits.size.y; ++slot)
      {
        Index slice = 0;
        for (const Nudge nudge : { Nudge{ slot, -1, 0 }, { slot, 1, 0 }, { slot, 0, -1 }, { slot, 0, 1 } })
        {
          CompareFrames(m_Executor, before, nudge, agreements.Slices(++slice, 1), m_Parameters.fuse);
        }
        RefitDirections(m_Executor, m_Batch, slot, m_Stated, agreements);
      }
    }
    if (m_Parameters.recoverGains)
    {
      RefitGains(m_Executor, m_Batch, m_Stated, agreements);
    }
    AimPupils(m_Executor, m_Batch);
  }

private:
  TExecutor &        m_Executor;
  const Batch &      m_Batch;
  const Parameters & m_Parameters;
  Array<LedVisit>    m_Stated;
  int                m_Turns = 0;
};
} // namespace cudamicroscopy::fpm
