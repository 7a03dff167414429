// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Progress.h"
#include "fpm/solvers/sequential/SequentialMaths.h"

/** Passes over a batch's frames, by a fused kernel where the tiles allow and fuse is on. Passes.hxx defines them. */
namespace cudamicroscopy::fpm
{
/** Each frame in turn corrects its windows of the spectrum, and the pupil. */
template <typename TExecutor>
void
RunEpochs(TExecutor &                            executor,
          const Batch &                          batch,
          const std::vector<sequential::Epoch> & epochs,
          bool                                   fuse,
          const Progress &                       progress);

/** Adds the corrections of all frames to the gradients, and writes the first misfit. For one LED a frame. */
template <typename TExecutor>
void
AddGradients(TExecutor & executor, const Batch & batch, const sequential::Gradients & gradients, bool fuse);

/** Compares every frame with its model, whatever its visit's weight. agreements is dense, with x for the tiles and y
 * for the places in the order. */
template <typename TExecutor>
void
CompareFrames(TExecutor & executor, const Batch & batch, Nudge nudge, View<Agreement> agreements, bool fuse);
} // namespace cudamicroscopy::fpm
