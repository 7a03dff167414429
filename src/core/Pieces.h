// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/AnyView.h"
#include "core/Executor.h"
#include "core/Progress.h"

#include <limits>

namespace cudamicroscopy
{
/** The pixels of a neighbourhood operation. The input covers the output and its halo as far as the image goes, so a
 * window that leaves the input has left the image. */
struct Neighborhood
{
  AnyConstView input;
  AnyView      output;
  /** Where the output's first pixel lies in the input. */
  Offset start{};
  /** For a piece, where its output lies in the whole output: the place to crop further inputs, such as a mask. */
  Offset corner{};
};

struct PieceLimits
{
  /** How far the operation reads to each side of a pixel. */
  Offset halo;
  /** What the operation allocates for a piece of this output size; nothing if empty. */
  std::function<Index(Extent)> workspaceBytes{};
  /** The most output pixels in a piece. A GPU job can report progress and stop only between pieces. */
  Index mostPixels = std::numeric_limits<Index>::max();
};

/** Calls run(piece, its progress) for pieces that together fill the output, each with both views in the executor's
 * Home(), perhaps strided. The pieces are as large as the limits and the executor's memory allow. */
void
RunInPieces(Executor &                                                          executor,
            const Neighborhood &                                                whole,
            const PieceLimits &                                                 limits,
            const Progress &                                                    progress,
            const std::function<void(const Neighborhood &, const Progress &)> & run);
} // namespace cudamicroscopy
