// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/AnyView.h"

/** What a solver is given: a batch of independent tiles. */
namespace cudamicroscopy::fpm
{
/** One frame, as one tile sees it. */
struct alignas(16) Step
{
  int frame;
  /** The corner of the frame's window in the tile's spectrum. */
  int left;
  int top;
  /** 1, or 0 to leave the frame out. */
  float weight;
  /** Where the aperture's centre lies in the window. It keeps the fraction of a bin that left and top round away. */
  float centreX;
  float centreY;
  /** The intensity is gain * value + offset, with the value squared first if frames hold amplitudes. */
  float gain;
  float offset;
};

/** The sizes that all tiles share. */
struct TileShape
{
  Extent pixels;
  /** The spectrum has zero frequency at its size / 2, and the object's mean there. */
  Extent spectrum;
  /** The box around the pupil's disc; odd on both axes. */
  Extent window;
  /** The inverse of the disc's radius in bins, on each axis. */
  float inverseRadiusX;
  float inverseRadiusY;
  /** A quarter of the disc's diameter in bins. */
  float edgeSlope;
  float blackLevel;
  /** 1 or 0: a factor vectorises where a branch does not. */
  float valuesAreAmplitude;

  /** How much of a bin of the window lies inside the disc. */
  HOST_DEVICE float
  Aperture(const Step & step, int x, int y) const
  {
    const float radiusSquared = Square((static_cast<float>(x) - step.centreX) * inverseRadiusX) +
                                Square((static_cast<float>(y) - step.centreY) * inverseRadiusY);
    return FastClampToUnit(0.5F + edgeSlope - radiusSquared * edgeSlope);
  }

  /** The measured intensity, with background and exposure removed. */
  HOST_DEVICE float
  Intensity(const Step & step, float value) const
  {
    const float counts = value - blackLevel;
    const float squareGain = valuesAreAmplitude * step.gain;
    return FastMax(counts * (squareGain * std::abs(counts) + (step.gain - squareGain)) + step.offset, 0);
  }
};

/** The weight of a pixel along one axis of a tile. The model is periodic and the sample is not, so edges count less. */
HOST_DEVICE inline float
EdgeFade(int position, int size)
{
  constexpr float width = 6;
  const float     t = Min((static_cast<float>(Min(position, size - 1 - position)) + 0.5F) * (1 / width), 1.0F);
  return t * t * (3 - 2 * t);
}

HOST_DEVICE inline ComplexFloat
ClampModulus(ComplexFloat value, float low, float high)
{
  const float inverse = InverseSqrt(Norm(value) + 1e-30F);
  return value * FastMin(FastMax(1, low * inverse), high * inverse);
}

/** Sums of squares of amplitude: measured minus modelled, and measured. */
struct Misfit
{
  float error;
  float signal;

  HOST_DEVICE Misfit
  operator+(const Misfit & other) const
  {
    return { error + other.error, signal + other.signal };
  }
};

/** A tile's corner within Batch::frames. */
struct Corner
{
  int x;
  int y;
};

/** The last axis of every view but frames counts tiles. All but frames are dense. */
struct Batch
{
  TileShape          shape;
  AnyConstView       frames;
  View<const Corner> corners;
  View<const Step>   steps; // x: the order of the visits
  View<ComplexFloat> spectra;
  View<ComplexFloat> pupils;
  View<Misfit>       misfits; // x: epochs

  Index
  Count() const
  {
    return spectra.size.z;
  }

  Batch
  Tile(Index tile) const
  {
    return { shape,
             frames,
             corners.Slices(tile, 1),
             steps.Slices(tile, 1),
             spectra.Slices(tile, 1),
             pupils.Slices(tile, 1),
             misfits.Slices(tile, 1) };
  }
};

/** Calls the visitor with the frames as a typed View. */
template <typename TVoid, typename TVisitor>
void
VisitFrames(const BasicAnyView<TVoid> & frames, const TVisitor & visitor)
{
  frames.template Visit<std::uint8_t, std::uint16_t, float>(visitor);
}
} // namespace cudamicroscopy::fpm
