// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Complex.h"
#include "fpm/setup/Setup.h"

namespace cudamicroscopy::fpm
{
enum class Solver
{
  Sequential,
  FeatureDomain
};

/** How to reconstruct. FourierPtychographyImageFilter documents each. */
struct Parameters
{
  Setup  setup;
  Solver solver = Solver::Sequential;
  int    upsampling = 0;  // 0 is automatic
  Index  tileSize = 128;  // 0 is the whole field
  Index  tileOverlap = 0; // 0 is a quarter of the tile
  int    epochs = 0;      // 0 is the solver's default
  double step = 0;        // 0 is the solver's default
  Index  batchSize = 26;
  bool   recoverPupil = true;
  /** Intensity counts above the black level, one for each frame. Empty removes nothing. */
  std::vector<double> backgrounds;
  bool                recoverGains = false;
  bool                refineDirections = false;
  bool                maskHotPixels = false;
  bool                measureFrames = false;
  /** These two are in host memory, and empty if there are none. */
  View<const float>        darkFrames{};
  View<const ComplexFloat> startingPupil{};
  /** Off, every tile size takes the plain form of the sequential solver, which the fused forms are checked against. */
  bool fuse = true;

  /** Whether the frames are compared with the model between epochs. */
  bool
  Refits() const
  {
    return recoverGains || refineDirections;
  }

  /** Whether what follows this epoch is the last fifth of the solve, which is left to settle undisturbed. */
  bool
  IsSettling(int epoch) const
  {
    return 5 * (epoch + 1) > 4 * epochs;
  }

  /** Whether the solver reads a corrected copy of the frames. */
  bool
  Cleans() const
  {
    return maskHotPixels || darkFrames.size.Count() > 0;
  }
};
} // namespace cudamicroscopy::fpm
