// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/solvers/Batch.h"

/** The schedule and the per-pixel maths of the sequential solver, shared by its plain and its fused forms. */
namespace cudamicroscopy::fpm::sequential
{
/** An epoch visits the few central frames several times, then all frames once.
 *
 * The central frames alone decide the slow phase and the pupil, which converge last, and they are cheap to repeat. */
struct Epoch
{
  static constexpr int CentralRepeats = 3;

  int   index;
  int   centralFrames;
  int   frames;
  float objectStep;
  float pupilStep;

  /** Visits count from this, so that the pass over all frames starts at 0. Only that pass adds to the misfit. */
  HOST_DEVICE int
  FirstVisit() const
  {
    return -CentralRepeats * centralFrames;
  }

  /** Which of the tile's steps a visit takes. */
  HOST_DEVICE int
  StepAt(int visit) const
  {
    return visit < 0 ? (visit - FirstVisit()) % centralFrames : visit;
  }
};

/** What scales a tile's pupil updates. */
struct PupilScale
{
  /** From the greatest squared modulus of the tile's spectrum. */
  HOST_DEVICE
  PupilScale(const Epoch & epoch, const TileShape & shape, float peakPower)
    : step(3 * epoch.pupilStep * InverseSqrt(peakPower + 1e-30F))
    , most(0.3F * epoch.pupilStep)
    , floor(1e-3F * peakPower / static_cast<float>(shape.pixels.x * shape.pixels.y) + 1e-30F)
  {}

  /** A bin's step is this times its modulus. */
  float step;
  /** The strongest bins step no further than this: the spectrum takes their whole correction already. */
  float most;
  /** Bins of the spectrum with less power than this say little about the pupil. */
  float floor;
};

/** What the field must be multiplied by and added to itself to have the measured intensity. */
HOST_DEVICE inline float
AmplitudeExcess(float power, float intensity)
{
  return FastSqrt(intensity) * InverseSqrt(power + 1e-30F) - 1;
}

/** Applies one bin of a frame's correction, already cut by the aperture, to the spectrum and the pupil. */
HOST_DEVICE inline void
UpdateBin(float                objectStep,
          const PupilScale &   scale,
          const ComplexFloat & change,
          ComplexFloat &       spectrum,
          ComplexFloat &       pupil)
{
  const float        power = Norm(spectrum);
  const ComplexFloat moved =
    pupil +
    Conjugate(spectrum) * change * FastDivide(FastMin(scale.step * FastSqrt(power), scale.most), power + scale.floor);
  spectrum = spectrum + Conjugate(pupil) * change * FastDivide(objectStep, Norm(pupil));
  pupil = ClampModulus(moved, 0.9F, 1.1F);
}
} // namespace cudamicroscopy::fpm::sequential
