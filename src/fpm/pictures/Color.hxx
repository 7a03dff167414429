// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Lattice.h"
#include "core/Saturate.h"
#include "core/Totals.h"
#include "fpm/pictures/Color.h"

#include <algorithm>

namespace cudamicroscopy::fpm
{
namespace color
{
/** A channel's amplitude at the picture's samples, by Catmull-Rom interpolation. */
struct Sampler
{
  View<const float> amplitude;
  Extent            picture;
  Warp              warp;

  HOST_DEVICE static float
  Weight(float distance)
  {
    const float t = std::abs(distance);
    return t < 1 ? (1.5F * t - 2.5F) * t * t + 1 : ((2.5F - 0.5F * t) * t - 4) * t + 2;
  }

  HOST_DEVICE float
  operator()(Index x, Index y) const
  {
    const double ratio = static_cast<double>(amplitude.size.x) / picture.x;
    const double atX = (x + warp.stretch * (x - (picture.x - 1) / 2.0) + warp.shift[0]) * ratio;
    const double atY = (y + warp.stretch * (y - (picture.y - 1) / 2.0) + warp.shift[1]) * ratio;
    const auto   left = static_cast<Index>(std::floor(atX)) - 1;
    const auto   top = static_cast<Index>(std::floor(atY)) - 1;
    float        sum = 0;
    for (Index row = top; row < top + 4; ++row)
    {
      for (Index column = left; column < left + 4; ++column)
      {
        sum += Weight(static_cast<float>(column - atX)) * Weight(static_cast<float>(row - atY)) *
               amplitude(Clamp<Index>(column, 0, amplitude.size.x - 1), Clamp<Index>(row, 0, amplitude.size.y - 1));
      }
    }
    return sum;
  }
};

template <typename TExecutor>
void
TakeAmplitude(TExecutor & executor, View<const ComplexFloat> field, View<float> amplitude)
{
  const Index flawless = FlawlessSlices(executor, field.size, [=] HOST_DEVICE(Index x, Index y, Index) {
    amplitude(x, y) = Abs(field(x, y));
    return Flaw(amplitude(x, y));
  });
  Require(flawless == 1, "A field holds NaN or infinity; replace those samples.");
}

template <typename TExecutor>
float
FindWhite(TExecutor & executor, View<const float> amplitude)
{
  const Lattice     lattice(amplitude.size);
  const auto        samples = executor.template Allocate<float>(lattice.size);
  const View<float> target = samples;
  ForEach(executor, lattice.size, [=] HOST_DEVICE(Index x, Index y, Index) {
    target(x, y) = amplitude(lattice.Column(x), lattice.Row(y));
  });
  auto values = executor.ToVector(samples);
  std::sort(values.begin(), values.end());
  return values[values.size() * 19 / 20];
}

/** The spectra of windowed patches with unit energy, as a complex gradient along x and y: edges lie in the same place
 * in every colour, while stains and shading differ. */
template <typename TExecutor>
void
TransformPatches(TExecutor & executor, const Patches & patches, const Sampler & sample, View<ComplexFloat> spectra)
{
  const auto        sums = executor.template Allocate<float>({ patches.size.z });
  const View<float> energies = sums;
  Reduce(executor, spectra.size, energies, 0.0F, Sum{}, [=] HOST_DEVICE(Index x, Index y, Index patch) {
    const Index column = patches.Corner(patch).x + x;
    const Index row = patches.Corner(patch).y + y;
    const float window =
      Phasor((int(x) + 0.5F) / int(2 * spectra.size.x)).im * Phasor((int(y) + 0.5F) / int(2 * spectra.size.y)).im;
    spectra(x, y, patch) = ComplexFloat{ sample(column + 1, row) - sample(column - 1, row),
                                         sample(column, row + 1) - sample(column, row - 1) } *
                           window;
    return Norm(spectra(x, y, patch));
  });
  ForEach(executor, spectra.size, [=] HOST_DEVICE(Index x, Index y, Index patch) {
    spectra(x, y, patch) =
      spectra(x, y, patch) * InverseSqrt(energies(patch) * int(spectra.size.x * spectra.size.y) + 1e-30F);
  });
  executor.Fft(spectra, FftDirection::Forward);
}

template <typename TExecutor>
Warp
Register(TExecutor & executor, const Patches & patches, const Sampler & sample, View<const ComplexFloat> reference)
{
  const auto               held = executor.template Allocate<ComplexFloat>(patches.size);
  const View<ComplexFloat> spectra = held;
  TransformPatches(executor, patches, sample, spectra);
  ForEach(executor, spectra.size, [=] HOST_DEVICE(Index x, Index y, Index patch) {
    spectra(x, y, patch) = spectra(x, y, patch) * Conjugate(reference(x, y, patch));
  });
  executor.Fft(spectra, FftDirection::Inverse);
  return FitWarp(patches, DenseView(executor.ToVector(spectra).data(), patches.size));
}

template <typename TExecutor>
void
Paint(TExecutor & executor, const Sampler & sample, float white, int channel, View<Rgb> picture)
{
  const float scale = white > 0 ? 1 / white : 0;
  ForEach(executor, picture.size, [=] HOST_DEVICE(Index x, Index y, Index) {
    picture(x, y)[channel] = Saturate<std::uint8_t>(245 * std::pow(Max(sample(x, y) * scale, 0.0F), 2 / 2.2F));
  });
}
} // namespace color

template <typename TExecutor>
std::array<Warp, 3>
ComposeColorOn(TExecutor &       executor,
               const Channels &  fields,
               bool              align,
               const View<Rgb> & picture,
               const Progress &  progress)
{
  const Patches       patches(picture.size);
  const auto          green = executor.template Allocate<ComplexFloat>(patches.size);
  const auto          staged = executor.Stage(picture);
  std::array<Warp, 3> warps{};
  double              done = 0;
  for (const int channel : { 1, 0, 2 })
  {
    const auto amplitude = executor.template Allocate<float>(fields[channel].size);
    color::TakeAmplitude(executor, executor.Fetch(fields[channel]), amplitude);
    color::Sampler sample{ amplitude, picture.size, {} };
    if (align && channel == 1)
    {
      color::TransformPatches(executor, patches, sample, green);
    }
    else if (align)
    {
      sample.warp = warps[channel] = color::Register(executor, patches, sample, green);
    }
    color::Paint(executor, sample, color::FindWhite(executor, amplitude), channel, staged);
    progress.Report(++done / 3);
  }
  executor.Deliver(staged, picture);
  return warps;
}
} // namespace cudamicroscopy::fpm
