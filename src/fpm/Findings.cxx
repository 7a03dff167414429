// SPDX-License-Identifier: Apache-2.0
#include "fpm/Findings.h"

#include "fpm/solvers/Steps.h"

namespace cudamicroscopy::fpm
{
namespace
{
std::vector<double>
Residuals(const std::vector<Pair> & sums)
{
  std::vector<double> residuals;
  residuals.reserve(sums.size());
  for (const auto & [error, signal] : sums)
  {
    residuals.push_back(signal > 0 ? std::sqrt(error / signal) : 0);
  }
  return residuals;
}
} // namespace

void
Tally::AddMisfits(const View<const Misfit> & misfits)
{
  m_Epochs.resize(misfits.size.x);
  for (Index epoch = 0; epoch < misfits.size.x; ++epoch)
  {
    auto & [error, signal] = m_Epochs[epoch];
    for (Index tile = 0; tile < misfits.size.z; ++tile)
    {
      error += misfits(epoch, 0, tile).error;
      signal += misfits(epoch, 0, tile).signal;
    }
    Require(IsFinite(error + signal),
            "The solve overflowed in epoch ",
            epoch + 1,
            "; scale the frames down or use a smaller step.");
  }
}

void
Tally::AddSteps(const Plan & plan, const View<const Step> & stated, const View<const Step> & refitted)
{
  const Setup & setup = plan.parameters.setup;
  const bool    refits = plan.parameters.Refits();
  m_Tiles += static_cast<double>(stated.size.z);
  m_Frames.resize(setup.FrameCount());
  m_Leds.resize(setup.LedCount());
  for (Index tile = 0; tile < stated.size.z; ++tile)
  {
    for (Index position = 0; position < stated.size.x; ++position)
    {
      const Step & first = stated(position, 0, tile);
      m_Frames[first.frame].weight += first.weight;
      if (!refits || first.weight < 1)
      {
        continue;
      }
      m_Frames[first.frame].refits += 1;
      m_Frames[first.frame].logGain += std::log(first.gain / refitted(position, 0, tile).gain);
      for (Index slot = 0; slot < setup.LedsAtOnce(first.frame); ++slot)
      {
        const Pair from = ShiftOf(plan.shape, stated(position, slot, tile));
        const Pair to = ShiftOf(plan.shape, refitted(position, slot, tile));
        Led &      led = m_Leds[stated(position, slot, tile).led];
        led.uses += 1;
        led.change[0] += (to[0] - from[0]) * plan.shape.inverseRadiusX * setup.objectiveNa;
        led.change[1] += (to[1] - from[1]) * plan.shape.inverseRadiusY * setup.objectiveNa;
      }
    }
  }
}

void
Tally::AddAgreements(const View<const Step> & steps, const View<const Agreement> & agreements)
{
  m_Agreements.resize(steps.size.x);
  for (Index tile = 0; tile < steps.size.z; ++tile)
  {
    for (Index position = 0; position < steps.size.x; ++position)
    {
      auto & [error, signal] = m_Agreements[steps(position, 0, tile).frame];
      error += agreements(position, 0, tile).error;
      signal += agreements(position, 0, tile).signal;
    }
  }
}

void
Tally::Report(const Parameters & parameters, Findings & findings) const
{
  findings.residuals = Residuals(m_Epochs);
  findings.frameResiduals = Residuals(m_Agreements);
  for (const Frame & frame : m_Frames)
  {
    findings.frameWeights.push_back(frame.weight / m_Tiles);
    if (parameters.recoverGains)
    {
      findings.frameGains.push_back(std::exp(frame.logGain / Max(frame.refits, 1.0)));
    }
  }
  for (std::size_t led = 0; parameters.refineDirections && led < m_Leds.size(); ++led)
  {
    const auto & [uses, change] = m_Leds[led];
    findings.directionChanges.push_back({ change[0] / Max(uses, 1.0), change[1] / Max(uses, 1.0) });
  }
}
} // namespace cudamicroscopy::fpm
