// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/Batch.h"
#include "fpm/LedGrid.h"

namespace cudamicroscopy::fpm
{
/** What a reconstruction finds beside the image. */
struct Findings
{
  Extent                    pupilSize; // z: the tiles that it solved, row by row
  std::vector<ComplexFloat> pupils;
  /** For each epoch, the root mean square error of the modelled amplitudes over that of the measured ones. */
  std::vector<double> residuals;
};

/** Adds Batch::misfits on the host to the totals, and returns their residuals. Refuses a solve that overflowed. */
std::vector<double>
Residuals(const View<const Misfit> & misfits, std::vector<Pair> & totals);

/** Clears the corners of pupils on the host, which the solvers never use. */
void
TrimToDisc(const TileShape & shape, const View<ComplexFloat> & pupils, unsigned threads);
} // namespace cudamicroscopy::fpm
