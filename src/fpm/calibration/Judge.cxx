// SPDX-License-Identifier: Apache-2.0
#include "fpm/calibration/Judge.h"

#include "fpm/frames/BrightField.h"
#include "fpm/setup/Optics.h"
#include "fpm/solvers/Steps.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace cudamicroscopy::fpm
{
namespace
{
constexpr int         Epochs = 4;
constexpr std::size_t FewestLeds = 16;
constexpr std::size_t MostLeds = 160;

std::vector<double>
RelativeBrightness(const Setup & setup, const Survey & survey)
{
  auto         brightness = Brightness(setup, survey);
  const double brightest = *std::max_element(brightness.begin(), brightness.end());
  for (double & value : brightness)
  {
    value /= brightest + 1e-300;
  }
  return brightness;
}
} // namespace

Judge::Judge(const Plan & plan, Survey survey, std::vector<Corner> allTiles, Pair firstCentreMm, Solver solver)
  : stated(plan.parameters.setup)
  , frames(plan.frames)
  , tiles(std::move(allTiles))
  , centreMm(firstCentreMm)
  , brightness(RelativeBrightness(stated, survey))
  , m_TileSize(plan.parameters.tileSize)
  , m_Survey(std::move(survey))
  , m_Solver(std::move(solver))
{}

Test
Judge::TestFor(const Alignment & alignment, double reach) const
{
  const Setup setup = Aligned(stated, alignment);
  Test        test{ {}, { tiles.front() }, alignment };
  std::size_t leds = 0;
  for (const int frame : VisitOrder(setup, centreMm))
  {
    const double radius = LeastSineAt(setup, frame, centreMm) / setup.objectiveNa;
    if (leds >= MostLeds || (radius > reach && test.order.size() >= FewestLeds))
    {
      break;
    }
    // Only the frame can say that it is half bright, or an alignment could escape the frames that it fits badly.
    const bool halfBright =
      setup.LedsAtOnce(frame) == 1 && std::abs(radius - 1) < 0.3 && brightness[frame] > 0.15 && brightness[frame] < 0.5;
    if (!halfBright || test.order.empty())
    {
      test.order.push_back(frame);
      leds += setup.LedsAtOnce(frame);
    }
  }
  return test;
}

Plan
Judge::PlanFor(const Alignment & alignment, const Test & test) const
{
  Parameters parameters;
  parameters.setup = Aligned(stated, alignment);
  parameters.tileSize = m_TileSize;
  parameters.epochs = Epochs;
  parameters.recoverPupil = test.recoverPupil;
  return { parameters, frames };
}

std::vector<std::vector<double>>
Judge::FrameCosts(const std::vector<Alignment> & alignments, const Test & test) const
{
  // Tiles that are solved together share their pupil's size.
  std::map<double, std::vector<std::pair<std::size_t, Plan>>> byNa;
  for (std::size_t i = 0; i < alignments.size(); ++i)
  {
    try
    {
      Plan plan = PlanFor(alignments[i], test);
      byNa[alignments[i].naFactor].emplace_back(i, std::move(plan));
    }
    catch (const Error &)
    {
      // A guess that no microscope can have keeps the worst cost, 0.
    }
  }
  const Setup                      reference = Aligned(stated, test.reference);
  const auto                       backgrounds = Backgrounds(reference, frames, m_Survey);
  std::vector<std::vector<double>> costs(alignments.size(), std::vector<double>(test.order.size()));
  for (const auto & [naFactor, members] : byNa)
  {
    Plan               plan = members.front().second;
    std::vector<Trial> trials;
    for (const auto & [member, own] : members)
    {
      plan.shape.spectrum = { Max(plan.shape.spectrum.x, own.shape.spectrum.x),
                              Max(plan.shape.spectrum.y, own.shape.spectrum.y) };
      for (const Corner & corner : test.tiles)
      {
        trials.push_back({ own.parameters.setup, corner });
      }
    }
    plan.parameters.setup = reference;
    plan.parameters.backgrounds = backgrounds;
    const auto agreements = m_Solver(plan, trials, test.order);
    for (std::size_t i = 0; i < agreements.size(); ++i)
    {
      const std::size_t member = members[i / test.order.size() / test.tiles.size()].first;
      costs[member][i % test.order.size()] +=
        std::log(agreements[i].Unexplained() + 1e-5) / static_cast<double>(test.tiles.size());
    }
  }
  return costs;
}

std::vector<double>
Judge::Costs(const std::vector<Alignment> & alignments, const Test & test) const
{
  std::vector<double> costs;
  for (const auto & frameCosts : FrameCosts(alignments, test))
  {
    costs.push_back(std::accumulate(frameCosts.begin(), frameCosts.end(), 0.0) /
                    static_cast<double>(frameCosts.size()));
  }
  return costs;
}
} // namespace cudamicroscopy::fpm
