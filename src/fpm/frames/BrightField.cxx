// SPDX-License-Identifier: Apache-2.0
#include "fpm/frames/BrightField.h"

#include "fpm/setup/Optics.h"

#include <algorithm>

namespace cudamicroscopy::fpm
{
namespace
{
/** How many of a frame's LEDs light the field from within this NA, counting weights and parts of the field. */
double
LedsWithin(const Setup & setup, Extent frames, Index frame, double na)
{
  constexpr int side = 4;
  double        sum = 0;
  for (int row = 0; row < side; ++row)
  {
    for (int column = 0; column < side; ++column)
    {
      const Pair point =
        SamplePointMm(setup, frames, { (column + 0.5) / side * frames.x, (row + 0.5) / side * frames.y });
      setup.ForEachLed(frame, [&](int led, double weight) { sum += SineAt(setup, led, point) < na ? weight : 0; });
    }
  }
  return sum / (side * side * setup.HeaviestWeight(frame));
}
} // namespace

std::vector<double>
Brightness(const Setup & setup, const Survey & survey)
{
  // What all frames share is a black level or stray light. With few frames there may be no dark one to show it.
  const auto byFloor = [](const FrameLevels & a, const FrameLevels & b) { return a.floor < b.floor; };
  const auto [darkest, brightest] = std::minmax_element(survey.begin(), survey.end(), byFloor);
  const double        floor = darkest->floor < 0.5 * brightest->floor ? darkest->floor : 0;
  std::vector<double> brightness(survey.size());
  for (Index frame = 0; frame < setup.FrameCount(); ++frame)
  {
    brightness[frame] = Max(survey[frame].mean - floor, 0.0) / (setup.Exposure(frame) * setup.HeaviestWeight(frame));
  }
  return brightness;
}

std::vector<int>
UnexpectedFrames(const Setup & setup, Extent frames, const std::vector<double> & brightness)
{
  std::vector<Pair> expected(frames.z);
  double            oneLed = 0;
  for (Index frame = 0; frame < frames.z; ++frame)
  {
    expected[frame] = { LedsWithin(setup, frames, frame, 0.9 * setup.objectiveNa),
                        LedsWithin(setup, frames, frame, 1.1 * setup.objectiveNa) };
    oneLed = Max(oneLed, brightness[frame] / Max(expected[frame][1], 1.0));
  }
  // LEDs differ, objectives vignette and samples scatter, so the limits are wide.
  std::vector<int> unexpected;
  for (int frame = 0; frame < frames.z; ++frame)
  {
    const auto [least, most] = expected[frame];
    if (brightness[frame] < oneLed * (0.4 * least - 0.15) || brightness[frame] > oneLed * (most + 0.4))
    {
      unexpected.push_back(frame);
    }
  }
  return unexpected;
}

std::string
BrightFieldWarning(const Setup & setup, Extent frames, const Survey & survey)
{
  constexpr std::size_t mostListed = 8;
  const auto            unexpected = UnexpectedFrames(setup, frames, Brightness(setup, survey));
  std::string           list;
  for (std::size_t i = 0; i < Min(unexpected.size(), mostListed); ++i)
  {
    list += Concatenate(i > 0 ? ", " : "", unexpected[i] + 1);
  }
  return unexpected.empty()
           ? ""
           : Concatenate("The bright-field frames are not those that the setup predicts (frame",
                         unexpected.size() > 1 ? "s " : " ",
                         list,
                         unexpected.size() > mostListed ? Concatenate(" and ", unexpected.size() - mostListed, " more")
                                                        : "",
                         "), so the image may be wrong; calibrate the setup, or check the frames' order and exposure.");
}
} // namespace cudamicroscopy::fpm
