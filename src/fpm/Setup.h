// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/View.h"
#include "fpm/LedGrid.h"

namespace cudamicroscopy::fpm
{
constexpr Index MostFrames = 65536;

/** The microscope, as in setup.json. One of ledPositionMm and illuminationNa is filled. */
struct Setup
{
  double                 wavelengthUm = 0;
  double                 objectiveNa = 0;
  double                 magnification = 0;
  double                 cameraPixelUm = 0;
  double                 ledHeightMm = 0;
  std::vector<Pair>      ledPositionMm;
  std::optional<LedGrid> ledGrid; // what ledPositionMm was made from, if anything
  std::vector<Pair>      illuminationNa;
  bool                   valuesAreAmplitude = false;
  double                 blackLevel = 0;
  std::vector<double>    exposure;
  double                 defocusUm = 0;
  std::optional<Pair>    axisPixel;

  bool
  operator==(const Setup & other) const
  {
    const auto all = [](const Setup & s) {
      return std::tie(s.wavelengthUm,
                      s.objectiveNa,
                      s.magnification,
                      s.cameraPixelUm,
                      s.ledHeightMm,
                      s.ledPositionMm,
                      s.ledGrid,
                      s.illuminationNa,
                      s.valuesAreAmplitude,
                      s.blackLevel,
                      s.exposure,
                      s.defocusUm,
                      s.axisPixel);
    };
    return all(*this) == all(other);
  }

  Index
  FrameCount() const
  {
    return static_cast<Index>(ledPositionMm.size() + illuminationNa.size());
  }

  double
  SamplePixelUm() const
  {
    return cameraPixelUm / magnification;
  }

  /** The frequency of a unit direction sine, in cycles a camera pixel. */
  double
  CyclesPerPixel() const
  {
    return SamplePixelUm() / wavelengthUm;
  }

  double
  Exposure(Index frame) const
  {
    return exposure.empty() ? 1 : exposure[frame];
  }
};

/** Refuses a setup that is incomplete or that no microscope can have, naming the key. */
void
Validate(const Setup & setup);
} // namespace cudamicroscopy::fpm
