// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Executor.h"
#include "fpm/solvers/Batch.h"

/** What the sequential solver adds for frames that several LEDs light. */
namespace cudamicroscopy::fpm::sequential
{
template <typename TExecutor>
void
Scale(TExecutor & executor, View<const float> factors, View<ComplexFloat> fields)
{
  ForEach(executor, fields.size, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    fields(x, y, tile) = fields(x, y, tile) * factors(x, y, tile);
  });
}

/** Where the windows of a frame's LEDs overlap, they share the step. */
template <typename TExecutor>
void
ShareOverlaps(TExecutor &        executor,
              const Batch &      batch,
              Index              position,
              int                slot,
              View<ComplexFloat> corrections,
              View<float>        covers)
{
  executor.Zero(covers);
  for (int other = 0; other < batch.ledCounts[position]; ++other)
  {
    ForEach(executor, batch.pupils.size, [=] HOST_DEVICE(Index x, Index y, Index tile) {
      const Step & own = batch.steps(position, slot, tile);
      const Step & step = batch.steps(position, other, tile);
      covers(x, y, tile) +=
        step.share * batch.shape.Aperture(step, int(x) + own.left - step.left, int(y) + own.top - step.top);
    });
  }
  ForEach(executor, batch.pupils.size, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    const Step & step = batch.steps(position, slot, tile);
    corrections(x, y, tile) =
      corrections(x, y, tile) * (step.pace * step.share / FastMax(covers(x, y, tile), step.share));
  });
}

/** Carries the middle of the spectra on in the direction of its last change, and keeps where it was. Few multiplexed
 * frames are bright-field, so the slow phase needs that help; further out it would only amplify errors. */
template <typename TExecutor>
void
Extrapolate(TExecutor & executor, const Batch & batch, float momentum, View<ComplexFloat> previous)
{
  const Extent size = batch.shape.spectrum;
  const auto   middle =
    batch.spectra.Crop({ size.x / 2 - previous.size.x / 2, size.y / 2 - previous.size.y / 2 }, previous.size);
  ForEach(executor, middle.size, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    const ComplexFloat now = middle(x, y, tile);
    middle(x, y, tile) = now + (now - previous(x, y, tile)) * momentum;
    previous(x, y, tile) = now;
  });
}
} // namespace cudamicroscopy::fpm::sequential
