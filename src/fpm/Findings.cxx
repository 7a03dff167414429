// SPDX-License-Identifier: Apache-2.0
#include "fpm/Findings.h"

#include "cpu/Loops.h"

namespace cudamicroscopy::fpm
{
std::vector<double>
Residuals(const View<const Misfit> & misfits, std::vector<Pair> & totals)
{
  totals.resize(misfits.size.x);
  std::vector<double> residuals;
  for (Index epoch = 0; epoch < misfits.size.x; ++epoch)
  {
    auto & [error, signal] = totals[epoch];
    for (Index tile = 0; tile < misfits.size.z; ++tile)
    {
      error += misfits(epoch, 0, tile).error;
      signal += misfits(epoch, 0, tile).signal;
    }
    Require(IsFinite(error + signal),
            "The solve overflowed in epoch ",
            epoch + 1,
            "; scale the frames down or use a smaller step.");
    residuals.push_back(signal > 0 ? std::sqrt(error / signal) : 0);
  }
  return residuals;
}

void
TrimToDisc(const TileShape & shape, const View<ComplexFloat> & pupils, unsigned threads)
{
  Step centred{};
  centred.centreX = static_cast<float>(shape.window.x - 1) / 2;
  centred.centreY = static_cast<float>(shape.window.y - 1) / 2;
  cpu::Executor executor(threads);
  ForEach(executor, pupils.size, [=](Index x, Index y, Index tile) {
    pupils(x, y, tile) = pupils(x, y, tile) * (shape.Aperture(centred, int(x), int(y)) >= 0.5F ? 1.0F : 0.0F);
  });
}
} // namespace cudamicroscopy::fpm
