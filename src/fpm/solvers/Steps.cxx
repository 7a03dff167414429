// SPDX-License-Identifier: Apache-2.0
#include "fpm/solvers/Steps.h"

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
WriteSteps(const Setup &               setup,
           const std::vector<double> & backgrounds,
           std::optional<float>        edgeWeight,
           const TileShape &           shape,
           Pair                        pointMm,
           const std::vector<int> &    order,
           const View<Step> &          steps)
{
  // Light from the NA's edge leaves a frame half bright and half dark, which a tile models poorly.
  // In a small tile the unscattered light spreads over a wider bin, which widens that edge.
  const double edgeWidth = Clamp(2.25 * Max(shape.inverseRadiusX, shape.inverseRadiusY), 0.06, 0.2) * setup.objectiveNa;
  for (Index position = 0; position < steps.size.x; ++position)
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
    Step         step{};
    step.frame = frame;
    step.weight = edgeWeight && atEdge > inside ? *edgeWeight * static_cast<float>(nearestToEdge) : 1;
    step.gain = static_cast<float>(gain);
    step.offset = static_cast<float>(-gain * backgrounds[frame]);
    const double nearest = LeastSineAt(setup, frame, pointMm);
    Index        slot = 0;
    setup.ForEachLed(frame, [&](int led, double weight) {
      const Pair s = DirectionAt(setup, led, pointMm);
      // Light from further out is dimmer, and would otherwise be free to imitate the errors of the brighter light.
      step.pace = static_cast<float>(
        std::pow(Max(nearest, setup.objectiveNa) / Max(std::hypot(s[0], s[1]), setup.objectiveNa), 4));
      step.led = led;
      step.share = static_cast<float>(weight / unit);
      SetShift(shape,
               { s[0] * setup.CyclesPerPixel() * static_cast<double>(shape.pixels.x),
                 s[1] * setup.CyclesPerPixel() * static_cast<double>(shape.pixels.y) },
               step);
      steps(position, slot++) = step;
    });
    for (step.share = 0; slot < steps.size.y; ++slot)
    {
      steps(position, slot) = step;
    }
  }
}

Pair
ShiftOf(const TileShape & shape, const Step & step)
{
  const Index middleX = shape.spectrum.x / 2 - step.left;
  const Index middleY = shape.spectrum.y / 2 - step.top;
  return { static_cast<double>(middleX) - step.centreX, static_cast<double>(middleY) - step.centreY };
}

void
SetShift(const TileShape & shape, Pair shift, Step & step)
{
  const Index middleX = shape.window.x / 2 + std::lround(shift[0]);
  const Index middleY = shape.window.y / 2 + std::lround(shift[1]);
  step.left = static_cast<int>(shape.spectrum.x / 2 - middleX);
  step.top = static_cast<int>(shape.spectrum.y / 2 - middleY);
  step.centreX = static_cast<float>(static_cast<double>(middleX) - shift[0]);
  step.centreY = static_cast<float>(static_cast<double>(middleY) - shift[1]);
}

std::vector<sequential::Epoch>
SequentialEpochs(const Parameters & parameters, int frames)
{
  // The bright-field frames and the ring of dark-field ones that overlaps them most.
  const Setup & setup = parameters.setup;
  int           central = 0;
  for (Index frame = 0; frame < setup.FrameCount(); ++frame)
  {
    central += LeastSineAt(setup, frame, { 0, 0 }) < 1.5 * setup.objectiveNa ? 1 : 0;
  }
  std::vector<sequential::Epoch> epochs;
  for (int index = 0; index < parameters.epochs; ++index)
  {
    // Over the second half the step shrinks to 0.6^5 of itself, which averages out the frames' noise.
    const auto step =
      static_cast<float>(parameters.step * std::pow(0.6, Max(10.0 * (index + 0.5) / parameters.epochs - 4.5, 0.0)));
    epochs.push_back({ index, Min(central, frames), frames, step, parameters.recoverPupil ? step : 0 });
  }
  return epochs;
}
} // namespace cudamicroscopy::fpm
