// SPDX-License-Identifier: Apache-2.0
#include "fpm/solvers/Visits.h"

#include "fpm/setup/Optics.h"

#include <algorithm>
#include <numeric>

namespace cudamicroscopy::fpm
{
std::vector<int>
VisitOrder(const Setup & setup, Pair pointMm)
{
  std::vector<double> sines(setup.FrameCount());
  for (Index frame = 0; frame < setup.FrameCount(); ++frame)
  {
    sines[frame] = LeastSineAt(setup, frame, setup.frameLeds.empty() ? pointMm : Pair{});
  }
  std::vector<int> order(sines.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return sines[a] < sines[b]; });
  return order;
}

std::vector<int>
LedCounts(const Setup & setup, const std::vector<int> & order)
{
  std::vector<int> counts(order.size());
  std::transform(order.begin(), order.end(), counts.begin(), [&](int frame) { return setup.LedsAtOnce(frame); });
  return counts;
}

void
WriteVisits(const Setup &            setup,
            std::optional<float>     edgeWeight,
            const TileShape &        shape,
            Pair                     pointMm,
            const std::vector<int> & order,
            const View<LedVisit> &   visits)
{
  // Light from the NA's edge leaves a frame half bright and half dark, which a tile models poorly.
  // In a small tile the unscattered light spreads over a wider bin, which widens that edge.
  const double edgeWidth = Clamp(2.25 * Max(shape.inverseRadiusX, shape.inverseRadiusY), 0.06, 0.2) * setup.objectiveNa;
  for (Index position = 0; position < visits.size.x; ++position)
  {
    const int frame = order[position];
    double    inside = 0;
    double    atEdge = 0;
    double    nearestToEdge = 1;
    setup.ForEachLed(frame, [&](int led, double weight) {
      const double beyond = SineAt(setup, led, pointMm) - setup.objectiveNa;
      inside += beyond <= -edgeWidth ? weight : 0;
      atEdge += std::abs(beyond) < edgeWidth ? weight : 0;
      nearestToEdge = Min(nearestToEdge, std::abs(beyond) / edgeWidth);
    });

    // In this unit a clear sample gives every bright-field frame the same intensity.
    const double unit = inside > 0 ? inside : setup.HeaviestWeight(frame);
    const double gain = 1 / (setup.Exposure(frame) * unit);
    LedVisit     visit{};
    visit.frame = frame;
    visit.weight = edgeWeight && atEdge > inside ? *edgeWeight * static_cast<float>(nearestToEdge) : 1;
    visit.gain = static_cast<float>(gain);
    visit.sparing = visit.weight < 1 ? 1 : 0;
    const double nearest = LeastSineAt(setup, frame, pointMm);
    Index        slot = 0;
    setup.ForEachLed(frame, [&](int led, double weight) {
      const Pair s = DirectionAt(setup, led, pointMm);
      // Light from further out is dimmer, and would otherwise be free to imitate the errors of the brighter light.
      visit.pace = static_cast<float>(
        std::pow(Max(nearest, setup.objectiveNa) / Max(std::hypot(s[0], s[1]), setup.objectiveNa), 4));
      visit.led = led;
      visit.share = static_cast<float>(weight / unit);
      SetShift(shape,
               { s[0] * setup.CyclesPerPixel() * static_cast<double>(shape.pixels.x),
                 s[1] * setup.CyclesPerPixel() * static_cast<double>(shape.pixels.y) },
               visit);
      visits(position, slot++) = visit;
    });
    for (visit.share = 0; slot < visits.size.y; ++slot)
    {
      visits(position, slot) = visit;
    }
  }
}
} // namespace cudamicroscopy::fpm
