// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/AnyView.h"

/** What a solver is given: a batch of independent tiles. */
namespace cudamicroscopy::fpm
{
/** One LED of one frame, as one tile sees it. */
struct alignas(16) Step
{
  int frame;
  /** The corner of the frame's window in the tile's spectrum. */
  int left;
  int top;
  /** From 1 down to 0, which leaves the frame out. */
  float weight;
  /** Where the aperture's centre lies in the window. It keeps the fraction of a bin that left and top round away. */
  float centreX;
  float centreY;
  /** The intensity is gain * value + offset, with the value squared first if frames hold amplitudes. */
  float gain;
  float offset;
  int   led;
  /** The factor on this LED's intensity; 1 where it is alone, and 0 past the frame's last LED. */
  float share;
  /** The factor on this LED's part of a multiplexed frame's correction. */
  float pace;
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
  /** Stored values from this one up are left out of the fit. */
  float saturation;

  /** How much of a bin of the window lies inside the disc. */
  HOST_DEVICE float
  Aperture(const Step & step, int x, int y) const
  {
    const float radiusSquared = Square((static_cast<float>(x) - step.centreX) * inverseRadiusX) +
                                Square((static_cast<float>(y) - step.centreY) * inverseRadiusY);
    return FastClampToUnit(0.5F + edgeSlope - radiusSquared * edgeSlope);
  }

  /** How much of a frame's correction a bin of the window takes, apart from the frame's weight. A frame lit from the
   * NA's edge spares the few bins about zero frequency, where its shading would pass for slow phase. */
  HOST_DEVICE float
  Uptake(const Step & step, int x, int y) const
  {
    const int   left = step.left - static_cast<int>(spectrum.x) / 2;
    const int   top = step.top - static_cast<int>(spectrum.y) / 2;
    const float fromZeroX = static_cast<float>(x) + static_cast<float>(left);
    const float fromZeroY = static_cast<float>(y) + static_cast<float>(top);
    return Aperture(step, x, y) * FastClampToUnit((Square(fromZeroX) * (1.0F / 16) + std::floor(step.weight)) +
                                                  Square(fromZeroY) * (1.0F / 16));
  }

  /** The measured intensity, with background and exposure removed. */
  HOST_DEVICE float
  Intensity(const Step & step, float value) const
  {
    const float counts = value - blackLevel;
    const float squareGain = valuesAreAmplitude * step.gain;
    return FastMax(counts * (squareGain * std::abs(counts) + (step.gain - squareGain)) + step.offset, 0);
  }

  /** The intensity to fit a pixel to: the modelled one, where the pixel is left out. */
  HOST_DEVICE float
  Target(const Step & step, float value, float modelled) const
  {
    const float measured = Intensity(step, value);
    return value < saturation ? measured : modelled;
  }
};

/** The weight of a pixel along one axis of a tile. The model is periodic and the sample is not, so edges count less. */
HOST_DEVICE inline float
EdgeFade(int position, int size)
{
  constexpr float width = 6;
  return SmoothStep(Min((static_cast<float>(Min(position, size - 1 - position)) + 0.5F) * (1 / width), 1.0F));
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

  HOST_DEVICE Misfit
  operator*(float weight) const
  {
    return { error * weight, signal * weight };
  }
};

/** Misfit's sums for one frame, and that of the modelled amplitude's square. */
struct Agreement
{
  float error;
  float signal;
  float model;

  HOST_DEVICE Agreement
  operator+(const Agreement & other) const
  {
    return { error + other.error, signal + other.signal, model + other.model };
  }

  /** The sum of measured times modelled amplitude. */
  double
  Cross() const
  {
    return (double{ signal } + model - error) / 2;
  }

  /** The share of the signal that the model leaves unexplained at the best gain, from 0 to 1. */
  double
  Unexplained() const
  {
    return signal > 0 && model > 0 ? Clamp(1 - Square(Cross()) / signal / model, 0.0, 1.0) : 1;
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
  View<Step>         steps; // x: the order of the visits; y: the LEDs of a frame
  View<ComplexFloat> spectra;
  View<ComplexFloat> pupils;  // which hold the starting pupils at first
  View<Misfit>       misfits; // x: epochs
  /** Host memory for how each visit's frame fits in the end; with no columns, that is not measured. */
  View<Agreement> agreements;
  /** In host memory: how many LEDs light the frame at each place in the order, which is the same for all tiles. */
  const int * ledCounts;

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
             misfits.Slices(tile, 1),
             agreements.Slices(tile, 1),
             ledCounts };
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
