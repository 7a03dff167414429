// SPDX-License-Identifier: Apache-2.0
#include "fpm/calibration/Search.h"

#include "fpm/calibration/Descent.h"
#include "fpm/frames/BrightField.h"
#include "fpm/setup/Optics.h"

#include <algorithm>
#include <numeric>

namespace cudamicroscopy::fpm
{
namespace
{
/** The frames of the three stages lie within this many NAs. Errors grow outwards, so the search starts in the middle.
 */
constexpr double Reaches[] = { 1.7, 2.7, 4 };

/** The shift that puts the bright frames inside the NA and the dark ones outside; none if it cannot. */
Alignment
CentreBrightField(const Judge & judge)
{
  const Setup & setup = judge.stated;
  const double  na = setup.objectiveNa;
  if (!setup.frameLeds.empty())
  {
    return {};
  }
  std::vector<std::pair<Pair, double>> near;
  for (Index frame = 0; frame < setup.FrameCount(); ++frame)
  {
    if (SineAt(setup, frame, judge.centreMm) < 4 * na)
    {
      near.emplace_back(DirectionAt(setup, frame, judge.centreMm),
                        Clamp((judge.brightness[frame] - 0.1) / 0.4, 0.0, 1.0));
    }
  }
  Alignment best;
  double    least = HUGE_VAL;
  for (int row = -30; row <= 30; ++row)
  {
    for (int column = -30; column <= 30; ++column)
    {
      const Pair shift{ 0.05 * na * column, 0.05 * na * row };
      double     cost = 1e-4 * (Square(row) + Square(column));
      for (const auto & [s, brightness] : near)
      {
        cost += Square(1 / (1 + std::exp(10 * (std::hypot(s[0] - shift[0], s[1] - shift[1]) / na - 1))) - brightness);
      }
      best.shift = cost < least ? shift : best.shift;
      least = Min(cost, least);
    }
  }
  const auto unexpected = [&](const Setup & tried) {
    return UnexpectedFrames(tried, judge.frames, judge.brightness).size();
  };
  return 2 * unexpected(Aligned(setup, best)) <= unexpected(setup) ? best : Alignment{};
}

/** The four ways to mirror and swap a board that are not each other's negation, the unchanged one first. */
std::vector<Alignment>
Orientations(const Alignment & alignment)
{
  std::vector<Alignment> all;
  for (const bool swap : { false, true })
  {
    for (const bool flip : { false, true })
    {
      all.push_back(Mirrored(alignment, swap, flip));
    }
  }
  return all;
}

/** Each orientation at its best defocus, the best first. */
std::vector<Alignment>
ScanFocus(const Judge & judge, const Alignment & start)
{
  constexpr int          planes = 33;
  const auto             orientations = Orientations(start);
  std::vector<Alignment> tried;
  for (Alignment alignment : orientations)
  {
    for (int plane = -planes / 2; plane <= planes / 2; ++plane)
    {
      alignment.addedDefocusUm = plane * DepthOfFocusUm(judge.stated) / 2;
      tried.push_back(alignment);
    }
  }
  const auto                  costs = judge.Costs(tried, judge.TestFor(start, Reaches[0]));
  std::vector<std::ptrdiff_t> bests;
  for (auto first = costs.begin(); first != costs.end(); first += planes)
  {
    bests.push_back(std::min_element(first, first + planes) - costs.begin());
  }
  std::stable_sort(bests.begin(), bests.end(), [&](auto a, auto b) { return costs[a] < costs[b]; });
  std::vector<Alignment> ranked(bests.size());
  std::transform(bests.begin(), bests.end(), ranked.begin(), [&](auto index) { return tried[index]; });
  return ranked;
}

bool
IsMirrored(const Alignment & alignment)
{
  return alignment.swapXy || alignment.flipX || alignment.flipY;
}

/** Follows the two most promising orientations a little way. A symmetric sample keeps the stated one. */
Alignment
ChooseOrientation(const Judge & judge, const std::vector<Alignment> & ranked)
{
  const std::vector<Alignment> rivals{ Descend(judge, ranked[0], Reaches[0], 4, 2, false),
                                       Descend(judge, ranked[1], Reaches[0], 4, 2, false) };
  const auto                   costs = judge.Costs(rivals, judge.TestFor(rivals[0], Reaches[1]));
  const auto                   handicapped = [&](int i) { return costs[i] + (IsMirrored(rivals[i]) ? 0.02 : 0); };
  return rivals[handicapped(0) <= handicapped(1) ? 0 : 1];
}

/** Negated directions fit one tile equally well, but change the wrong way across the field. */
Alignment
ChooseSign(const Judge & judge, const Alignment & alignment)
{
  if (judge.stated.ledPositionMm.empty() || judge.tiles.size() < 2)
  {
    return alignment;
  }
  Test test = judge.TestFor(alignment, Reaches[1]);
  test.tiles.assign(judge.tiles.begin() + 1, judge.tiles.end());
  const Alignment negated = Negated(judge.stated, alignment, judge.centreMm);
  const auto      costs = judge.Costs({ alignment, negated }, test);
  return costs[1] < costs[0] - (IsMirrored(alignment) ? 0 : 0.1) ? negated : alignment;
}

/** The best of many wrong geometries is still wrong. With the right one, nearly every dark-field frame fits better than
 * with any of its mirror images; with frames out of order, as many fit worse. */
void
RequireConvincing(const Judge & judge, const Alignment & alignment)
{
  Test test = judge.TestFor(alignment, Reaches[1]);
  test.recoverPupil = true;
  const auto costs = judge.FrameCosts(Orientations(alignment), test);
  const auto isDark = [&](int frame) { return judge.brightness[frame] < 0.15; };
  const bool onlyDark = std::count_if(test.order.begin(), test.order.end(), isDark) >= 8;
  for (std::size_t mirror = 1; mirror < costs.size(); ++mirror)
  {
    double better = 0;
    double worse = 0;
    for (std::size_t i = 0; i < test.order.size(); ++i)
    {
      const double gain = onlyDark && !isDark(test.order[i]) ? 0 : costs[mirror][i] - costs[0][i];
      (gain > 0 ? better : worse) += std::abs(gain);
    }
    Require(better > 9 * worse && !IsAtBounds(judge.stated, alignment),
            "No geometry near the setup explains these frames; check their order (raster or snake), the wavelength, "
            "the pixel size and the magnification, and that the region shows a thin sample with fine detail.");
  }
}
} // namespace

SearchResult
Search(const Judge & judge, const Progress & progress)
{
  const auto ranked = ScanFocus(judge, CentreBrightField(judge));
  progress.Report(0.2);
  Alignment best = ChooseOrientation(judge, ranked);
  progress.Report(0.35);
  best = Descend(judge, best, Reaches[1], 2, 1, false);
  progress.Report(0.55);
  best = ChooseSign(judge, best);
  best = Descend(judge, best, Reaches[2], 1, 0.7, true);
  progress.Report(0.9);
  Test test = judge.TestFor(best, Reaches[2]);
  test.recoverPupil = true;
  best = Simplify(judge, best, test);
  const auto costs = judge.Costs({ {}, best }, test);
  RequireConvincing(judge, best);
  return costs[1] < costs[0] ? SearchResult{ best, costs[0], costs[1] } : SearchResult{ {}, costs[0], costs[0] };
}
} // namespace cudamicroscopy::fpm
