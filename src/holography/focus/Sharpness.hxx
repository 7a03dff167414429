// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "holography/focus/FocusMetrics.hxx"
#include "holography/focus/FocusSearch.h"
#include "holography/focus/FusedRefocus.h"
#include "holography/focus/Refocus.hxx"

/** Scores planes of one field, a few at a time and in single precision. */
namespace cudamicroscopy::holography::sharpness
{
using namespace refocusing;

/** A field ready to scan, scaled to a root mean square of 1. */
struct Spectrum
{
  Array<ComplexFloat> bins;
  double              scale = 1;
  bool                isReal = false;
};

template <typename TExecutor>
void
CropSpectrum(TExecutor & executor, View<ComplexFloat> whole, View<float> lags, float scale, View<ComplexFloat> part)
{
  ForEach(executor, part.size, [=] HOST_DEVICE(Index x, Index y, Index) {
    const Index binY = SignedBin(y, part.size.y);
    part(x, y) = whole(BinIndex(SignedBin(x, part.size.x), whole.size.x), BinIndex(binY, whole.size.y)) *
                 (lags(x, binY < 0 ? -binY : binY) < 0 ? 0 : scale);
  });
}

template <typename TExecutor>
Spectrum
Prepare(TExecutor &           executor,
        const SharpnessPlan & plan,
        View<float>           lags,
        const AnyConstView &  frame,
        const char *          name)
{
  const auto   whole = executor.template Allocate<ComplexFloat>(plan.padded);
  const Totals totals = LoadField(executor, frame, name, whole);
  executor.Fft(whole, FftDirection::Forward);
  Spectrum spectrum{ plan.grid == plan.padded ? whole : executor.template Allocate<ComplexFloat>(plan.grid),
                     totals.energy > 0 ? std::sqrt(static_cast<double>(frame.size.Count()) / totals.energy) : 1,
                     totals.IsReal() };
  CropSpectrum(executor,
               whole,
               lags,
               static_cast<float>(spectrum.scale / static_cast<double>(plan.padded.Count())),
               spectrum.bins);
  return spectrum;
}

template <typename TExecutor>
void
TakePart(TExecutor & executor, bool real, View<ComplexFloat> fields, View<float> planes)
{
  if (real)
  {
    ForEach(
      executor, planes.size, [=] HOST_DEVICE(Index x, Index y, Index z) { planes(x, y, z) = fields(x, y, z).re; });
    return;
  }
  ForEach(
    executor, planes.size, [=] HOST_DEVICE(Index x, Index y, Index z) { planes(x, y, z) = Abs(fields(x, y, z)); });
}

template <typename TExecutor>
class Scanner
{
public:
  Scanner(TExecutor & executor, const SharpnessPlan & plan, const AnyConstView & frame, const AnyConstView & background)
    : m_Executor(executor)
    , m_Plan(plan)
    , m_Lags(executor.template Allocate<float>({ plan.grid.x, plan.grid.y / 2 + 1 }))
  {
    TabulateLags(executor, plan.parameters.optics, plan.padded, m_Lags);
    m_Field = Prepare(executor, plan, m_Lags, frame, "field");
    if (background.data != nullptr)
    {
      m_Background = Prepare(executor, plan, m_Lags, background, "background");
    }
    const Extent batch = BatchOf(executor, plan.grid);
    m_Fields = executor.template Allocate<ComplexFloat>(batch);
    m_Divisors = executor.template Allocate<ComplexFloat>(background.data != nullptr ? batch : Extent{ 0 });
    m_Planes = executor.template Allocate<float>(batch);
  }

  bool
  FieldIsReal() const
  {
    return m_Field.isReal;
  }

  std::vector<double>
  operator()(const std::vector<double> & at, const Progress & progress)
  {
    const auto        distances = UploadDistances(m_Executor, at);
    const Index       count = distances.size.x;
    const auto        sums = m_Executor.template Allocate<ComplexFloat>({ count });
    const FocusMetric metric = m_Plan.parameters.metric;
    const auto        threshold = static_cast<float>(m_Plan.parameters.threshold * m_Field.scale / m_Background.scale);
    for (Index first = 0; first < count; first += m_Planes.size.z)
    {
      const Index planes = Min(m_Planes.size.z, count - first);
      Render(distances.Crop({ first }, { planes }));
      metrics::AddUp(m_Executor, metric, threshold, Region<float>(m_Planes, planes), sums.Crop({ first }, { planes }));
      ReportFrame(progress, first + planes - 1, count);
    }
    std::vector<double> scores;
    for (const ComplexFloat & sum : m_Executor.ToVector(sums))
    {
      scores.push_back(metrics::ScoreOf(metric, sum, m_Plan.regionSize));
    }
    return scores;
  }

private:
  template <typename T>
  View<T>
  Region(const View<T> & batch, Index planes) const
  {
    return batch.Crop(m_Plan.regionStart, { m_Plan.regionSize.x, m_Plan.regionSize.y, planes });
  }

  /** Fills the region of one plane for each distance. */
  void
  Render(const View<const float> & distances)
  {
    const Index planes = distances.size.x;
    const bool  divided = m_Background.bins.data != nullptr;
    const bool  real = m_Plan.parameters.metric == FocusMetric::Brenner;
    if constexpr (std::is_same_v<TExecutor, cuda::Executor>)
    {
      if (!divided && !real &&
          RefocusFused(m_Executor, m_Field.bins, m_Lags, distances, m_Fields, m_Planes.Slices(0, planes)))
      {
        return;
      }
    }
    Refocus(m_Executor, m_Field.bins, m_Lags, distances, m_Fields.Slices(0, planes));
    if (divided)
    {
      Refocus(m_Executor, m_Background.bins, m_Lags, distances, m_Divisors.Slices(0, planes));
      DivideByBackground(m_Executor, Region<ComplexFloat>(m_Fields, planes), Region<ComplexFloat>(m_Divisors, planes));
    }
    TakePart(m_Executor, real, Region<ComplexFloat>(m_Fields, planes), Region<float>(m_Planes, planes));
  }

  TExecutor &           m_Executor;
  const SharpnessPlan & m_Plan;
  Array<float>          m_Lags;
  Spectrum              m_Field;
  Spectrum              m_Background;
  Array<ComplexFloat>   m_Fields;
  Array<ComplexFloat>   m_Divisors;
  Array<float>          m_Planes;
};

template <typename TExecutor>
Focus
Find(TExecutor &                 executor,
     const AutofocusParameters & parameters,
     const AnyConstView &        frame,
     const AnyConstView &        background,
     const Progress &            progress)
{
  const SharpnessPlan               plan(parameters, frame.size);
  const bool                        polishes = parameters.downsampling == 0 && !(plan.grid == plan.padded);
  const double                      share = polishes ? 0.5 : 1;
  std::optional<Scanner<TExecutor>> scanner(std::in_place, executor, plan, frame, background);
  Focus focus = SearchSharpest(plan, scanner->FieldIsReal(), std::ref(*scanner), progress.Part(0, share));
  if (polishes && focus.confidence > 0)
  {
    // A coarse grid places the peak only to a part of its own depth of focus, which the full field would show.
    AutofocusParameters full = parameters;
    full.downsampling = 1;
    full.range = {};
    const SharpnessPlan fine(full, frame.size);
    Polish(
      fine, plan.step, std::ref(scanner.emplace(executor, fine, frame, background)), progress.Part(share, 1), focus);
  }
  return focus;
}
} // namespace cudamicroscopy::holography::sharpness
