// SPDX-License-Identifier: Apache-2.0
#include "fpm/solvers/Solvers.h"

#include "fpm/solvers/quantitative/CentralFit.h"

namespace cudamicroscopy::fpm
{
namespace
{
constexpr Index SampleBytes = sizeof(ComplexFloat);

Index
SequentialBytes(const Plan & plan)
{
  // FrameModel's fields, the work area of their transforms and its sums; what momentum remembers; the starting pupil.
  const TileShape & shape = plan.shape;
  const Index       refitBytes =
    plan.parameters.Refits()
            ? plan.frames.z * (2 * plan.MostLeds() * Index{ sizeof(LedVisit) } + 6 * Index{ sizeof(Agreement) })
            : 0;
  return refitBytes + shape.Samples().Count() * 2 * plan.MostLeds() * SampleBytes + shape.pixels.Count() * 6 +
         ((shape.subsampling > 1 ? shape.spectrum : shape.window).Count() + 2 * shape.window.Count()) * SampleBytes;
}

Index
FeatureDomainBytes(const Plan & plan)
{
  // The object, its spectrum, gradient, work area and moment; then the windows, fields, work area and residuals.
  return SequentialBytes(plan) + FastGrid(plan.shape.spectrum).Count() * 36 +
         plan.shape.pixels.Count() * plan.parameters.batchSize * 28;
}

Index
QuantitativeBytes(const Plan & plan)
{
  return SequentialBytes(plan) + CentralFitBytes(plan);
}
} // namespace

const SolverTraits &
TraitsOf(Solver solver)
{
  // Its step decays further, since it has no fit that has averaged out the noise of the central frames.
  static constexpr SolverTraits sequential{ 10, 1, 0.55, true, true, true, false, std::nullopt, SequentialBytes };
  // It heeds only the signs of errors, so it must leave out the frames that it models poorly.
  static constexpr SolverTraits featureDomain{ 20, 1e-3, 1, false, false, false, false, 0.0F, FeatureDomainBytes };
  static constexpr SolverTraits quantitative{ 10, 1, 0.6, true, true, true, true, std::nullopt, QuantitativeBytes };
  switch (solver)
  {
    case Solver::Sequential:
      return sequential;
    case Solver::FeatureDomain:
      return featureDomain;
    case Solver::Quantitative:
      return quantitative;
  }
  Fail("The solver is not one of FourierPtychographyEnums::Solver; choose one of those.");
}
} // namespace cudamicroscopy::fpm
