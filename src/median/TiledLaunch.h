// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "median/Keys.h"
#include "median/TiledJob.h"

namespace cudamicroscopy::median::tiled
{
inline Sides
SidesOf(Extent size)
{
  return { static_cast<int>(size.x), static_cast<int>(size.y), static_cast<int>(size.z) };
}

/** The argument of a kernel with this patch, which needs a block for each cell of its grid. */
inline TiledJob
TiledJobOf(const Job & job, Sides patch)
{
  const auto pixelsOf = [](const auto & view) {
    return TiledJob::Pixels{
      const_cast<void *>(static_cast<const void *>(view.data)), SidesOf(view.size), view.rowStride, view.sliceStride
    };
  };
  const auto   bytes = static_cast<int>(SizeOf(job.input.type));
  const Offset corner = job.Corner();
  const Tiling tiling(job.output.size, { patch.x, patch.y * (bytes <= 2 ? 2 : 1), patch.z });
  TiledJob     tiled{ pixelsOf(job.input),
                  pixelsOf(job.output),
                  SidesOf({ corner.x, corner.y, corner.z }),
                  SidesOf(tiling.grid),
                  {},
                  bytes,
                  job.border == Border::Zero };
  VisitSamples(job, [&](const auto & samples) { tiled.code = { samples.code.flip, samples.code.shift }; });
  return tiled;
}
} // namespace cudamicroscopy::median::tiled
