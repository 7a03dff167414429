// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/solvers/TileShape.h"

/** How a pixel of a frame is compared with the model. All solvers minimise, or step along the gradient of,
 *
 *     sum of weight * (sqrt(I + c) - sqrt(|field|^2 + c))^2,   I = (counts - stray light) * gain
 *
 * Stray light, gain and weight vary smoothly over each frame. c is the read noise's variance over the counts for each
 * photon: with it the square root has the same variance at any brightness, and counts below the black level are not
 * clipped, which would pass for light. */
namespace cudamicroscopy::fpm
{
/** A frame's map in a tile has a node at every corner of its cells of this many pixels, and is bilinear between them.
 */
constexpr int MapCell = 16;

struct MapNode
{
  /** In intensity counts above the black level. */
  float strayLight;
  float gain;
  float weight;
};

/** The cells of a tile. Their nodes are one more along each axis. */
HOST_DEVICE inline Extent
MapCells(Extent pixels)
{
  return { DivideRoundingUp<Index>(pixels.x, MapCell), DivideRoundingUp<Index>(pixels.y, MapCell) };
}

/** How far a pixel lies across its cell, from 0 to 1. */
HOST_DEVICE inline float
AcrossCell(int pixel)
{
  return (static_cast<float>(pixel & (MapCell - 1)) + 0.5F) * (1.0F / MapCell);
}

HOST_DEVICE inline MapNode
Between(const MapNode & a, const MapNode & b, float t)
{
  return { a.strayLight + t * (b.strayLight - a.strayLight),
           a.gain + t * (b.gain - a.gain),
           a.weight + t * (b.weight - a.weight) };
}

/** A map's value at a pixel. */
HOST_DEVICE inline MapNode
MapAt(const View<MapNode> & maps, int x, int y, Index slice)
{
  const MapNode * const above = &maps(x / MapCell, y / MapCell, slice);
  const MapNode * const below = above + maps.rowStride;
  return Between(Between(above[0], below[0], AcrossCell(y)), Between(above[1], below[1], AcrossCell(y)), AcrossCell(x));
}

/** A pixel as the data term takes it. */
struct Measurement
{
  /** I + c. */
  float intensity;
  /** The map's weight, or 0 for a pixel that is saturated or masked. */
  float weight;
};

HOST_DEVICE inline Measurement
Measure(const TileShape & shape, const LedVisit & visit, const MapNode & map, float value)
{
  const float intensity = FastMax((shape.Counts(value) - map.strayLight) * (map.gain * visit.gain) + visit.noise, 0);
  const bool  usable = value < shape.saturation;
  return { usable ? intensity : 0, usable ? map.weight * shape.siteWeight : 0 };
}

/** What the field must be multiplied by and added to itself to have the measured intensity. Both include c. */
HOST_DEVICE inline float
AmplitudeExcess(float power, float intensity)
{
  return FastSqrt(intensity) * InverseSqrt(power + 1e-30F) - 1;
}

/** Weighted sums of squares of amplitude: measured minus modelled, and measured. */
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

/** Misfit's sums for one frame, that of the modelled amplitude's square, and that of the weights. */
struct Agreement
{
  float error;
  float signal;
  float model;
  float weight;

  /** For one pixel, whose power and intensity both include c. */
  HOST_DEVICE static Agreement
  Of(float power, float intensity, float weight)
  {
    return { weight * Square(FastSqrt(intensity) - FastSqrt(power)), weight * intensity, weight * power, weight };
  }

  HOST_DEVICE Agreement
  operator+(const Agreement & other) const
  {
    return { error + other.error, signal + other.signal, model + other.model, weight + other.weight };
  }

  /** The sum of measured times modelled amplitude. */
  HOST_DEVICE double
  Cross() const
  {
    return (double{ signal } + model - error) / 2;
  }

  /** The share of the signal that the model leaves unexplained at the best gain, from 0 to 1. */
  HOST_DEVICE double
  Unexplained() const
  {
    return signal > 0 && model > 0 ? Clamp(1 - Square(Cross()) / signal / model, 0.0, 1.0) : 1;
  }
};
} // namespace cudamicroscopy::fpm
