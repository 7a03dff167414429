// SPDX-License-Identifier: Apache-2.0
#include "fpm/calibration/Calibrate.h"

#include "cuda/Dispatch.h"
#include "fpm/calibration/Search.h"
#include "fpm/solvers/Steps.h"

#include <algorithm>

namespace cudamicroscopy::fpm
{
namespace
{
constexpr Index MostPixels = 512;

/** Up to five corners: that of the tile with the most detail, then those of the next few that lie apart from it. */
std::vector<Corner>
ChooseTiles(const AnyConstView & frame, Extent tile)
{
  const TileAxis                         columns(frame.size.x, tile.x, tile.x / 2);
  const TileAxis                         rows(frame.size.y, tile.y, tile.y / 2);
  std::vector<std::pair<double, Corner>> ranked;
  for (Index i = 0; i < columns.Count() * rows.Count(); ++i)
  {
    const Corner corner{ static_cast<int>(columns.Begin(i % columns.Count())),
                         static_cast<int>(rows.Begin(i / columns.Count())) };
    double       detail = 0;
    VisitFrames(frame.Crop({ corner.x, corner.y }, tile), [&](auto pixels) {
      for (Index y = 1; y < tile.y; ++y)
      {
        for (Index x = 1; x < tile.x; ++x)
        {
          detail +=
            std::abs(double(pixels(x, y)) - pixels(x - 1, y)) + std::abs(double(pixels(x, y)) - pixels(x, y - 1));
        }
      }
    });
    // Of tiles that are much alike, a central one is taken.
    const double offCentre = std::hypot((corner.x - (frame.size.x - tile.x) / 2.0) / frame.size.x,
                                        (corner.y - (frame.size.y - tile.y) / 2.0) / frame.size.y);
    ranked.emplace_back(detail * (1 - offCentre / 2), corner);
  }
  std::stable_sort(ranked.begin(), ranked.end(), [](const auto & a, const auto & b) { return a.first > b.first; });
  std::vector<Corner> corners{ ranked.front().second };
  for (const auto & [detail, corner] : ranked)
  {
    if (corners.size() < 5 &&
        std::hypot(corner.x - corners[0].x, corner.y - corners[0].y) > 0.3 * Max(frame.size.x, frame.size.y))
    {
      corners.push_back(corner);
    }
  }
  return corners;
}
} // namespace

Region
CalibrationPixels(Region region, Extent frames)
{
  const auto middle = [](Range range, Index size) {
    const Index count = Min(Clamp(range.Count(), Parameters().tileSize, MostPixels), size);
    const Index first = Clamp<Index>(range.Middle(count).begin, 0, size - count);
    return Range{ first, first + count };
  };
  return { middle(region.x, frames.x), middle(region.y, frames.y) };
}

Calibration
Calibrate(Context & context, const Plan & plan, const AnyConstView & part, Offset corner, bool negate)
{
  const Setup & stated = plan.parameters.setup;
  const Extent  tile = plan.shape.pixels;
  const auto    tiles =
    ChooseTiles(part.Crop({ 0, 0, VisitOrder(stated, {}).front() }, { part.size.x, part.size.y }), tile);
  const Offset first{ corner.x + tiles[0].x, corner.y + tiles[0].y };

  // The first tile is surveyed as if it were the whole recording.
  Parameters ofTile = plan.parameters;
  if (ofTile.darkFrames.size.Count() > 0)
  {
    ofTile.darkFrames = ofTile.darkFrames.Crop(first, { tile.x, tile.y, ofTile.darkFrames.size.z });
  }
  const Survey survey =
    SurveyFrames(ofTile, part.Crop({ tiles[0].x, tiles[0].y }, { tile.x, tile.y, part.size.z }), context);

  SearchResult       result{};
  constexpr Workload workload{ 20, 0, true };
  Dispatch(context, workload, {}, [&](auto & executor) {
    const ReadyFrames ready = MakeReady(executor, plan, part, corner);
    const Judge       judge(plan,
                      survey,
                      tiles,
                      plan.CentreMm(plan.TileAt(first.x, first.y)),
                      [&](const Plan & own, const std::vector<Trial> & trials, const std::vector<int> & order) {
                        return TryOn(executor, own, ready, corner, trials, order, context.progress.Part(0, 0));
                      });
    result = Search(judge, context.progress);
  });
  const Alignment alignment = negate ? Negated(stated, result.alignment, {}) : result.alignment;
  return {
    Aligned(stated, alignment), Describe(stated, alignment), std::exp(result.statedCost / 2), std::exp(result.cost / 2)
  };
}
} // namespace cudamicroscopy::fpm
