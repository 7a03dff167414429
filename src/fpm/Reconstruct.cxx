// SPDX-License-Identifier: Apache-2.0
#include "fpm/Reconstruct.h"

#include "cuda/Dispatch.h"
#include "fpm/Background.h"

namespace cudamicroscopy::fpm
{
std::vector<double>
EstimateBackgrounds(Context & context, const Setup & setup, const AnyConstView & frames)
{
  // The lattice is tiny, so it is sampled wherever the frames are.
  Context local = context;
  local.backend = frames.memory == Memory::Host ? Backend::Cpu : context.backend;
  std::vector<double> backgrounds;
  Dispatch(local, {}, { frames.memory }, [&](auto & executor) {
    auto samples = SampleFramesOn(executor, frames);
    backgrounds = BackgroundsFromSamples(
      setup, frames.size, DenseView(samples.data(), Lattice(frames.size).size), executor.Threads());
  });
  return backgrounds;
}

Findings
Reconstruct(Context &                  context,
            const Plan &               plan,
            const Frames &             frames,
            Offset                     corner,
            const View<ComplexFloat> & output)
{
  const Region region{ { corner.x, corner.x + output.size.x }, { corner.y, corner.y + output.size.y } };
  const Index  u = plan.parameters.upsampling;
  Require(output.size.Count() > 0 && Min(corner.x, corner.y) >= 0 && region.x.end <= plan.frames.x * u &&
            region.y.end <= plan.frames.y * u,
          "The requested region is empty or lies outside the reconstruction.");
  const Region pixels = plan.PixelsFor(region);
  const Extent held = frames.view.size;
  Require(frames.left <= pixels.x.begin && frames.top <= pixels.y.begin && frames.left + held.x >= pixels.x.end &&
            frames.top + held.y >= pixels.y.end && held.z == plan.frames.z,
          "The frames do not cover the tiles of the requested region.");

  constexpr double secondsPerPixelVisit = 1e-8;
  const Workload   workload{ secondsPerPixelVisit * static_cast<double>(pixels.x.Count() * pixels.y.Count() * held.z) *
                             plan.parameters.epochs,
                           static_cast<double>(frames.view.Bytes() + AnyView(output).Bytes()),
                           true };
  Findings         findings;
  Dispatch(context, workload, { frames.view.memory, output.memory }, [&](auto & executor) {
    findings = ReconstructOn(executor, plan, frames, region, output, context.progress);
  });
  return findings;
}
} // namespace cudamicroscopy::fpm
