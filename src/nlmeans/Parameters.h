// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/View.h"

#include <array>
#include <functional>
#include <optional>
#include <string>

namespace cudamicroscopy::nlmeans
{
enum class NoiseModel
{
  Gaussian,
  Rician,
  Poisson
};

/** A pixel of value f has the variance sigma^2 + gain * max(f - offset, 0). Only the Poisson model has a gain. */
struct Noise
{
  double sigma = 0;
  double gain = 0;
  double offset = 0;
  /** For local noise, sigma at the nodes of the image's NoiseGrid; sigma is then their median. */
  std::vector<double> localSigmas{};
  /** If one sigma was estimated, this returns why it does not suit the image, or nothing. */
  std::function<std::string()> doubt{};
};

/** What a user may choose; what is left empty follows from the image. NonLocalMeansImageFilter documents each. */
struct Parameters
{
  using Radius = std::array<std::optional<std::uint64_t>, 3>;

  Radius                patchRadius;
  Radius                searchRadius;
  bool                  wholeImage = false;
  double                patchSigma = 0;
  std::optional<double> presmoothing;
  std::optional<double> strength;
  NoiseModel            noise = NoiseModel::Gaussian;
  std::optional<double> sigma;
  std::optional<double> gain;
  std::optional<double> offset;
  unsigned              coils = 1;
  bool                  localNoise = false;
  std::vector<double>   localSigmas;
  bool                  hasSigmaMap = false;
};

constexpr int      LargestPatchRadius = 15;
constexpr unsigned MostCoils = 256;
constexpr Index    MostCandidates = Index{ 1 } << 20;
} // namespace cudamicroscopy::nlmeans
