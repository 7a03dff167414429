// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "holography/common/Optics.h"
#include "holography/common/Pixels.hxx"

/** Planes of one spectrum, a batch at a time and in single precision. */
namespace cudamicroscopy::holography::refocusing
{
/** Lag for the rows with fy >= 0; negative where the wave is evanescent. */
template <typename TExecutor>
void
TabulateLags(TExecutor & executor, const Optics & optics, Extent padded, View<float> lags)
{
  const double stepX = 1 / (static_cast<double>(padded.x) * optics.pixelX);
  const double stepY = 1 / (static_cast<double>(padded.y) * optics.pixelY);
  const double wavenumber = optics.Wavenumber();
  ForEach(executor, lags.size, [=] HOST_DEVICE(Index x, Index y, Index) {
    const double squared = Square(SignedBin(int(x), int(lags.size.x)) * stepX) + Square(int(y) * stepY);
    lags(x, y) = squared < Square(wavenumber) ? float(Lag(squared, wavenumber)) : -1;
  });
}

/** The field at each distance. */
template <typename TExecutor>
void
Refocus(TExecutor &        executor,
        View<ComplexFloat> spectrum,
        View<float>        lags,
        View<const float>  distances,
        View<ComplexFloat> fields)
{
  ForEach(executor, { lags.size.x, lags.size.y, fields.size.z }, [=] HOST_DEVICE(Index x, Index y, Index z) {
    const ComplexFloat factor = Phasor(-distances(z) * lags(x, y));
    const Index        mirror = y == 0 ? 0 : spectrum.size.y - y;
    fields(x, y, z) = spectrum(x, y) * factor;
    fields(x, mirror, z) = spectrum(x, mirror) * factor;
  });
  executor.Fft(fields, FftDirection::Inverse);
}

/** Distances where loops can read them. */
inline Array<float>
UploadDistances(Executor & executor, const std::vector<double> & distances)
{
  const std::vector<float> narrow(distances.begin(), distances.end());
  return executor.Clone(ViewOf(narrow));
}

/** The size of a batch that fills a GPU, or stays in a processor's cache. */
inline Extent
BatchOf(const Executor & executor, Extent grid)
{
  // Each pixel needs two fields, an image and the FFT's work area.
  constexpr Index bytesPerPixel = 32;
  constexpr Index sharingPlanes = 4; // which read the spectrum from memory once
  const Index     pixels = executor.Home() == Memory::Device ? Min(Max<Index>(1 << 24, sharingPlanes * grid.Count()),
                                                               executor.AvailableBytes() / bytesPerPixel)
                                                             : Index{ executor.Threads() } << 17;
  return { grid.x, grid.y, Clamp<Index>(pixels / grid.Count(), 1, 64) };
}
} // namespace cudamicroscopy::holography::refocusing
