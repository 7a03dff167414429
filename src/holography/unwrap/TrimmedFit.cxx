// SPDX-License-Identifier: Apache-2.0
#include "holography/unwrap/TrimmedFit.h"

#include "core/Maths.h"
#include "core/Selection.h"
#include "holography/common/LeastSquares.h"

#include <utility>

namespace cudamicroscopy::holography::trimmed
{
namespace
{
template <std::size_t VTerms>
Surface
FitTerms(const Samples & samples, const Costs & costs, double limit)
{
  // Listed first, since a test for each sample would be mispredicted half the time.
  std::vector<const SurfaceSample *> chosen(samples.size());
  std::size_t                        count = 0;
  for (std::size_t i = 0; i < samples.size(); ++i)
  {
    chosen[count] = &samples[i];
    count += costs[i] <= limit ? 1 : 0;
  }
  LeastSquares<VTerms> fit;
  for (std::size_t i = 0; i < count; ++i)
  {
    // Each order is the one before times u, and then its last term times v.
    const auto [u, v, phase] = *chosen[i];
    std::array<double, VTerms> terms{ 1 };
    for (std::size_t order = 1, next = 1; next < VTerms; next += ++order)
    {
      for (std::size_t j = 0; j < order; ++j)
      {
        terms[next + j] = terms[next + j - order] * u;
      }
      terms[next + order] = terms[next - 1] * v;
    }
    fit.Add(terms, phase);
  }
  Surface surface{};
  std::copy_n(fit.Solve().begin(), VTerms, surface.coefficients);
  return surface;
}

/** Fits the samples whose cost is within a limit. */
Surface
Fit(const Samples & samples, Flatten flatten, const Costs & costs, double limit)
{
  const auto fit = flatten == Flatten::Offset      ? FitTerms<1>
                   : flatten == Flatten::Tilt      ? FitTerms<3>
                   : flatten == Flatten::Curvature ? FitTerms<6>
                                                   : FitTerms<Surface::Terms>;
  return fit(samples, costs, limit);
}

template <typename TCost>
Costs
CostsOf(const Samples & samples, const TCost & cost)
{
  Costs costs(samples.size());
  std::transform(samples.begin(), samples.end(), costs.begin(), cost);
  return costs;
}

/** Refits the best-fitting share of the samples until that settles. Returns the misfits. */
Costs
Concentrate(const Samples & samples, Flatten flatten, double share, Costs costs)
{
  double limit = Quantile(costs, share);
  for (int round = 0; round < 20; ++round)
  {
    costs = Misfits(samples, Fit(samples, flatten, costs, limit));
    const double before = std::exchange(limit, Quantile(costs, share));
    if (round > 0 && limit >= 0.99 * before)
    {
      break;
    }
  }
  return costs;
}

} // namespace

Costs
Misfits(const Samples & samples, const Surface & surface)
{
  return CostsOf(samples,
                 [&](const SurfaceSample & sample) { return std::abs(sample.phase - surface(sample.u, sample.v)); });
}

Costs
Centralities(const Samples & samples)
{
  return CostsOf(samples, [](const SurfaceSample & sample) { return -Square(sample.u) - Square(sample.v); });
}

double
Quantile(Costs values, double share)
{
  const auto at = values.begin() + static_cast<Index>(share * static_cast<double>(values.size()));
  SelectNth(values.begin(), at, values.end());
  return *at;
}

double
MeanOverBest(const Costs & values, const Costs & costs, double share)
{
  const double limit = Quantile(costs, share);
  double       sum = 0;
  double       count = 0;
  for (std::size_t i = 0; i < values.size(); ++i)
  {
    sum += costs[i] <= limit ? values[i] : 0;
    count += costs[i] <= limit ? 1 : 0;
  }
  return sum / count;
}

Costs
BestMisfits(const Samples & samples, Flatten flatten, double share, const std::vector<Costs> & starts)
{
  Costs best;
  for (const Costs & start : starts)
  {
    Costs misfits = Concentrate(samples, flatten, share, start);
    if (best.empty() || 1.5 * Quantile(misfits, share) < Quantile(best, share))
    {
      best = std::move(misfits);
    }
  }
  return best;
}

Surface
Widen(const Samples & samples, Flatten flatten, double share, Costs misfits)
{
  Surface surface{};
  double  limit = HUGE_VAL;
  for (int round = 0; round < 3; ++round)
  {
    // A limit that grew would take in more of the objects with each round.
    limit = Min(limit, 4 * Quantile(misfits, share * 0.75));
    surface = Fit(samples, flatten, misfits, limit);
    misfits = Misfits(samples, surface);
  }
  return surface;
}
} // namespace cudamicroscopy::holography::trimmed
