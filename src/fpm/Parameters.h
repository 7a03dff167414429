// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/Setup.h"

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
  /** Off, every tile size takes the plain form of the sequential solver, which the fused forms are checked against. */
  bool fuse = true;
};
} // namespace cudamicroscopy::fpm
