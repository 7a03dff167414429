// SPDX-License-Identifier: Apache-2.0
#include "fpm/Reconstruct.h"

#include "cuda/Dispatch.h"

namespace cudamicroscopy::fpm
{
Region
PixelsFor(const Plan & plan, Region output, const Sweep & sweep)
{
  const Region tiles = sweep.Unsolved(plan.TilesFor(output, PhaseRing));
  const auto [columns, rows] = plan.PixelsOf(tiles);
  return { columns, tiles.y.Count() > 0 ? rows : Range{ rows.end - 1, rows.end } };
}

Findings
Reconstruct(Context &                  context,
            const Plan &               plan,
            const Frames &             frames,
            Offset                     corner,
            const View<ComplexFloat> & output,
            Sweep &                    sweep)
{
  const Region region{ { corner.x, corner.x + output.size.x }, { corner.y, corner.y + output.size.y } };
  const Index  u = plan.parameters.upsampling;
  Require(output.size.Count() > 0 && Min(corner.x, corner.y) >= 0 && region.x.end <= plan.frames.x * u &&
            region.y.end <= plan.frames.y * u,
          "The requested region is empty or lies outside the reconstruction.");
  const Region pixels = PixelsFor(plan, region, sweep);
  const Extent held = frames.view.size;
  Require(frames.left <= pixels.x.begin && frames.top <= pixels.y.begin && frames.left + held.x >= pixels.x.end &&
            frames.top + held.y >= pixels.y.end && held.z == plan.frames.z,
          "The frames do not cover the tiles of the requested region.");

  // Of the whole recording, so that all its pieces take the same back end.
  constexpr double secondsPerPixelVisit = 1e-8;
  const auto       count = static_cast<double>(plan.frames.Count());
  const Workload   workload{ secondsPerPixelVisit * count * plan.parameters.epochs,
                           count * static_cast<double>(SizeOf(frames.view.type)),
                           true };
  Findings         findings;
  Dispatch(context, workload, { frames.view.memory, output.memory }, [&](auto & executor) {
    findings = ReconstructOn(executor, plan, frames, region, output, sweep, context.progress);
  });
  return findings;
}
} // namespace cudamicroscopy::fpm
