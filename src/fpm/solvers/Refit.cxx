// SPDX-License-Identifier: Apache-2.0
#include "fpm/solvers/Refit.h"

#include "fpm/Downhill.h"
#include "fpm/Plan.h"
#include "fpm/solvers/Steps.h"

namespace cudamicroscopy::fpm
{
namespace
{
constexpr double MostGain = 16;
} // namespace

void
RefitGains(const std::vector<Agreement> & agreements, const View<const Step> & stated, const View<Step> & steps)
{
  std::vector<double> gains(steps.size.x);
  for (Index tile = 0; tile < steps.size.z; ++tile)
  {
    double before = 0;
    double after = 0;
    for (Index position = 0; position < steps.size.x; ++position)
    {
      const Agreement & sums = agreements[position * steps.size.z + tile];
      const Step &      step = steps(position, 0, tile);
      const double      now = step.gain / stated(position, 0, tile).gain;
      const bool        known = step.weight == 1 && sums.Cross() > 0;
      // A model that explains a frame poorly is also too weak, which would pass for a gain. So it is trusted less.
      const double trust = std::pow(1 - sums.Unexplained(), 16);
      gains[position] =
        Clamp(known ? now * std::pow(sums.model / sums.Cross(), 2 * trust) : now, 1 / MostGain, MostGain);
      before += step.weight * sums.signal / now;
      after += step.weight * sums.signal / now * gains[position];
    }
    for (Index position = 0; position < steps.size.x && after > 0; ++position)
    {
      Step &     step = steps(position, 0, tile);
      const auto gain = static_cast<float>(step.weight == 1 ? gains[position] * before / after : 1);
      step.gain = stated(position, 0, tile).gain * gain;
      step.offset = stated(position, 0, tile).offset * gain;
    }
  }
}

void
RefitDirections(const TileShape &                             shape,
                int                                           slot,
                const std::vector<Agreement> &                agreements,
                const std::array<std::vector<Agreement>, 4> & around,
                const View<const Step> &                      stated,
                const View<Step> &                            steps)
{
  const Pair most{ MostDrift / shape.inverseRadiusX, MostDrift / shape.inverseRadiusY };
  for (Index tile = 0; tile < steps.size.z; ++tile)
  {
    for (Index position = 0; position < steps.size.x; ++position)
    {
      Step & step = steps(position, slot, tile);
      if (step.weight < 1 || step.share == 0)
      {
        continue;
      }
      const Index i = position * steps.size.z + tile;
      const Pair  start = ShiftOf(shape, stated(position, slot, tile));
      Pair        shift = ShiftOf(shape, step);
      for (const std::size_t axis : { 0, 1 })
      {
        const double move = Downhill(
          around[2 * axis][i].Unexplained(), agreements[i].Unexplained(), around[2 * axis + 1][i].Unexplained(), 1);
        shift[axis] = Clamp(shift[axis] + move, start[axis] - most[axis], start[axis] + most[axis]);
      }
      SetShift(shape, shift, step);
    }
  }
}
} // namespace cudamicroscopy::fpm
