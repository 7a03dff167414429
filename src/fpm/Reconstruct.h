// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Context.h"
#include "fpm/Sweep.h"

namespace cudamicroscopy::fpm
{
/** Part or all of a recording: uint8, uint16 or float, with its corner at (left, top) of the whole frames. */
struct Frames
{
  AnyConstView view;
  Index        left = 0;
  Index        top = 0;
};

/** The camera pixels needed for a region of the output; at least one row, even if the sweep holds every tile. */
Region
PixelsFor(const Plan & plan, Region output, const Sweep & sweep);

/** Reconstructs the output whose corner is at this offset in the whole image. frames must hold PixelsFor it.
 *
 * The sweep must come from the same plan and frames. It is left as it was if the job fails. */
Findings
Reconstruct(Context &                  context,
            const Plan &               plan,
            const Frames &             frames,
            Offset                     corner,
            const View<ComplexFloat> & output,
            Sweep &                    sweep);

inline Findings
Reconstruct(Context &                  context,
            const Plan &               plan,
            const Frames &             frames,
            Offset                     corner,
            const View<ComplexFloat> & output)
{
  Sweep sweep;
  return Reconstruct(context, plan, frames, corner, output, sweep);
}

/** The same on a given back end; Pipeline.hxx defines it. */
template <typename TExecutor>
Findings
ReconstructOn(TExecutor &                executor,
              const Plan &               plan,
              const Frames &             frames,
              Region                     region,
              const View<ComplexFloat> & output,
              Sweep &                    sweep,
              const Progress &           progress);
} // namespace cudamicroscopy::fpm
