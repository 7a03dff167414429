// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Lattice.h"
#include "holography/unwrap/Anchor.hxx"
#include "holography/unwrap/LeastDeviationPhase.hxx"
#include "holography/unwrap/LeastSquaresPhase.hxx"
#include "holography/unwrap/Surface.h"
#include "holography/unwrap/Unwrap.h"

#include <limits>

namespace cudamicroscopy::holography
{
namespace unwrapping
{
using integration::Grids;

template <typename T>
HOST_DEVICE T
AngleOf(const T & phase)
{
  return phase;
}

template <typename T>
HOST_DEVICE T
AngleOf(const Complex<T> & value)
{
  return Arg(value) + (value.re * 0 + value.im * 0);
}

/** Copies the angles to phase, with NaN for the pixels to ignore. Returns how many others there are. */
template <typename TExecutor, typename TPixel, typename T>
Index
Read(TExecutor & executor, View<const TPixel> frame, View<const std::uint8_t> mask, View<T> phase, Grids g)
{
  constexpr T missing = std::numeric_limits<T>::quiet_NaN();
  return static_cast<Index>(integration::VolumeTotal(executor, frame.size, [=] HOST_DEVICE(Index x, Index y, Index z) {
    const T    angle = AngleOf(frame(x, y, z));
    const bool valid = IsFinite(angle) && (mask.data == nullptr || mask(x, y, z) != 0);
    phase(x, y, z) = valid ? angle : missing;
    g.wrapped(x, y, z) = valid ? Clamp(float(integration::Wrap(angle)), -4.0F, 4.0F) : 0;
    g.valid(x, y, z) = valid ? 1 : 0;
    return valid ? 1.0 : 0.0;
  }));
}

/** Removes the empty field of each frame if that is asked for, and converts the frames to the quantity. */
template <typename TExecutor, typename T>
void
Finish(TExecutor & executor, UnwrapJob & job, View<T> phases)
{
  const Extent              size = phases.size;
  const Lattice             lattice(size);
  const auto                sampleArray = executor.template Allocate<SurfaceSample>(lattice.size);
  const View<SurfaceSample> samples = sampleArray;
  const double              stepX = 2 / static_cast<double>(size.x);
  const double              stepY = 2 / static_cast<double>(size.y);
  ForEach(executor, samples.size, [=] HOST_DEVICE(Index i, Index j, Index z) {
    const Index x = lattice.Column(i);
    const Index y = lattice.Row(j);
    samples(i, j, z) = { int(x) * stepX - 1, int(y) * stepY - 1, phases(x, y, z) };
  });
  const auto                 onHost = executor.ToVector(samples);
  const std::vector<Surface> found =
    SurfacesToRemove(DenseView(onHost.data(), samples.size), job.parameters, executor.Threads(), job.warnings);
  const double scale = UnitsPerRadian(job.parameters);
  for (Index z = 0; z < size.z; ++z)
  {
    const Surface surface = found[z];
    ForEach(executor, { size.x, size.y }, [=] HOST_DEVICE(Index x, Index y, Index) {
      phases(x, y, z) = T((phases(x, y, z) - surface(int(x) * stepX - 1, int(y) * stepY - 1)) * scale);
    });
  }
}

template <typename T>
Array<const T>
FetchIfGiven(Executor & executor, const AnyConstView & view)
{
  return view.data != nullptr ? executor.Fetch(view.As<T>()) : Array<const T>{};
}

/** Fills the solution from wrapped and valid. */
template <typename TExecutor>
void
Integrate(TExecutor & executor, Grids g, Index validPixels, Warnings & warnings, const Progress & progress)
{
  const auto work = executor.template Allocate<ComplexFloat>(g.valid.size);
  if (!integration::FitLeastSquares(executor, g, work, validPixels == work.size.Count(), progress.Part(0, 0.3)))
  {
    WarnOnce(warnings, "Unwrapping did not converge, so steps of 2 pi may remain; use a mask with fewer thin parts.");
  }
  // One loop of differences that does not close costs more than this, unless it goes around a large hole.
  if (integration::Misfit(executor, g) >= 1)
  {
    integration::FitLeastDeviation(executor, g, work, validPixels, progress.Part(0.3, 1));
  }
}

/** Unwraps a frame or a volume into phase. Returns whether it has a valid pixel. */
template <typename TExecutor, typename T>
bool
UnwrapOne(TExecutor &                   executor,
          UnwrapJob &                   job,
          const AnyConstView &          input,
          View<const std::uint8_t>      mask,
          integration::PreviousFrame<T> previous,
          View<T>                       phase,
          const Progress &              progress)
{
  const integration::BorderedArrays arrays(executor, phase.size, Grids::Count);
  const Grids                       grids{ arrays[0], arrays[1], arrays[2], arrays[3], phase.size.z > 1 ? 1 : 0 };
  Index                             validPixels = 0;
  input.Visit<T, Complex<T>>(
    [&](auto pixels) { validPixels = Read(executor, executor.Fetch(pixels), mask, phase, grids); });
  if (validPixels == 0)
  {
    WarnOnce(job.warnings, "Every pixel of a frame is masked or NaN, so its result is all NaN; check the mask.");
    return false;
  }
  Integrate(executor, grids, validPixels, job.warnings, progress);
  integration::AddTurns(executor, previous, grids, validPixels == phase.size.Count(), phase);
  return true;
}

template <typename TExecutor, typename T>
void
Apply(TExecutor & executor, UnwrapJob & job, View<T> output, const Progress & progress)
{
  const UnwrapParameters & parameters = job.parameters;
  const Index              count = output.size.z;
  const Extent             size{ output.size.x, output.size.y, parameters.volume ? count : 1 };
  auto                     mask = FetchIfGiven<std::uint8_t>(executor, job.mask);
  mask.sliceStride = mask.size.z > 1 ? mask.sliceStride : 0;
  // A flattened frame has lost the constant that the next would be compared with, and needs none. So the host can fit
  // the empty fields of several at once, one on each thread.
  const bool flattens = parameters.flatten != Flatten::Off;
  auto       previous = flattens ? Array<const T>{} : FetchIfGiven<T>(executor, job.previous);
  Index      atOnce = size.z;
  if (flattens && count > size.z)
  {
    const Index frameBytes = size.Count() * Index{ sizeof(T) };
    atOnce = output.memory == executor.Home()
               ? executor.Threads()
               : Clamp<Index>(executor.AvailableBytes() / 16 / frameBytes, 1, executor.Threads());
  }
  for (Index first = 0; first < count; first += atOnce)
  {
    const View<T> part = output.Slices(first, Min(atOnce, count - first));
    const auto    phases = executor.Stage(part);
    for (Index z = 0; z < part.size.z; z += size.z)
    {
      const Index at = first + z;
      const bool  hasPixels = UnwrapOne<TExecutor, T>(executor,
                                                     job,
                                                     job.frames.input.Crop({ 0, 0, at }, size),
                                                     mask,
                                                     { previous, static_cast<float>(1 / UnitsPerRadian(parameters)) },
                                                     phases.Slices(z, size.z),
                                                     progress.Part(Ratio(at, count), Ratio(at + size.z, count)));
      if (hasPixels && !flattens)
      {
        previous = { View<T>(phases), phases.owner };
      }
      ReportFrame(progress, at + size.z - 1, count);
    }
    if (flattens || parameters.quantity != Quantity::Phase)
    {
      Finish<TExecutor, T>(executor, job, phases);
    }
    executor.Deliver(phases, part);
  }
}
} // namespace unwrapping

template <typename TExecutor>
void
RunOn(TExecutor & executor, UnwrapJob & job, const Progress & progress)
{
  job.frames.output.Visit<float, double>([&](auto output) { unwrapping::Apply(executor, job, output, progress); });
}
} // namespace cudamicroscopy::holography
