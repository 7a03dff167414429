// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Progress.h"
#include "fpm/Plan.h"

/** The solvers: what each takes by default, what it needs, and its solve. Solvers.hxx defines the templates. */
namespace cudamicroscopy::fpm
{
struct SolverTraits
{
  /** Epochs for frames of one LED and fine pixels, with nothing to refit. */
  unsigned int epochs;
  double       step;
  /** The factor on the step for each tenth of the sequential epochs in their second half, which averages out the
   * frames' noise. */
  double stepDecay;
  bool   takesMultiplexedFrames;
  bool   takesCoarsePixels;
  bool   takesMosaics;
  /** Whether it starts from the aberrations that a search finds. */
  bool searchesAberrations;
  /** As WriteVisits takes it, for frames of one LED. */
  std::optional<float> edgeWeight;
  /** The memory that it works in, beside the batch. */
  Index (*bytesPerTile)(const Plan &);
};

const SolverTraits &
TraitsOf(Solver solver);

/** Solves all tiles of a batch in step with each other. Its maps must be filled. */
template <typename TExecutor>
void
SolveTiles(TExecutor & executor, const Plan & plan, const Batch & batch, const Progress & progress);

constexpr int BriefEpochs = 4;

/** A few sequential epochs that favour the central frames: enough to compare one geometry with another. */
template <typename TExecutor>
void
SolveBriefly(TExecutor & executor, const Plan & plan, const Batch & batch, const Progress & progress);

/** CompareFrames of Passes.h into host memory, with each window moved by this many bins. */
template <typename TExecutor>
std::vector<Agreement>
CompareFrames(TExecutor & executor, const Batch & batch, Offset nudge = {});
} // namespace cudamicroscopy::fpm
