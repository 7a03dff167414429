// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Complex.h"
#include "fpm/Batch.h"
#include "fpm/Parameters.h"
#include "fpm/SequentialMaths.h"
#include "fpm/TileAxis.h"

namespace cudamicroscopy::fpm
{
/** How many tiles on each side decide a tile's constant phase. */
constexpr Index PhaseRing = 2;

/** A rectangle of pixels or of tiles. */
struct Region
{
  Range x;
  Range y;
};

/** All that follows from the parameters and the size of the whole recording, with no pixel read. */
class Plan
{
public:
  /** Refuses parameters that are wrong or do not fit the frames. */
  Plan(const Parameters & given, Extent wholeFrames);

  /** The tiles that touch a region of the output, and a ring more. */
  Region
  TilesFor(Region output, Index ring) const;

  /** A tile's frames from the most central outwards, without those lit from the NA's edge. Fills frames.z steps. */
  void
  WriteSteps(Index column, Index row, Step * steps) const;

  std::vector<sequential::Epoch>
  SequentialEpochs() const;

  /** The pupil that every tile starts from. */
  std::vector<ComplexFloat>
  StartingPupil() const;

  /** The wavefront's curvature about a tile's centre, along one axis. */
  std::vector<ComplexFloat>
  Wavefront(const TileAxis & axis, int sampling) const;

  Parameters parameters; // with every automatic value filled in
  Extent     frames;
  TileAxis   columns;
  TileAxis   rows;
  TileShape  shape;
};
} // namespace cudamicroscopy::fpm
