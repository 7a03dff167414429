// SPDX-License-Identifier: Apache-2.0
// Both back ends against the formula in float64.
#include "nlmeans/Reference.h"
#include "support/Backends.h"

#include <random>

namespace cudamicroscopy::test
{
namespace
{
constexpr double Sigma = 20;

class Formula : public BackendTest
{
protected:
  /** Windows are good to 2 parts in 10000 of sigma. Tensor cores round the patches to halves, and are good to 0.5%. */
  static void
  ExpectAgreement(const nlmeans::Parameters & parameters, const Picture & input)
  {
    const bool halves = parameters.wholeImage && GetParam() == ItkBackend::CUDA;
    EXPECT_LT(LargestDifference(Denoised(MakeContext(), parameters, input).pixels, BruteForce(parameters, input)),
              (halves ? 5e-3 : 2e-4) * Sigma);
  }

  static Picture
  Noisy(Extent size)
  {
    return AddNoise(Scene(size), Sigma);
  }
};
ON_BOTH_BACKENDS(Formula);

TEST_P(Formula, HoldsForPlanarPatchesOfEverySize)
{
  for (const Index radius : { 0, 1, 2, 3, 4, 5, 7, 8 })
  {
    for (const double width : { 0.0, 1.5 })
    {
      SCOPED_TRACE(Concatenate("radius ", radius, ", width ", width));
      auto parameters = Choose({ 2, 3, 0 }, { radius, radius, 0 }, Sigma);
      parameters.patchSigma = width;
      ExpectAgreement(parameters, Noisy({ 133, 27 }));
    }
  }
}

TEST_P(Formula, HoldsForSolidPatchesOfEverySize)
{
  for (const Offset patch : { Offset{ 1, 1, 1 }, { 2, 2, 1 }, { 2, 2, 2 }, { 3, 1, 4 }, { 2, 2, 0 } })
  {
    for (const double width : { 0.0, 1.0 })
    {
      SCOPED_TRACE(Concatenate("radius ", patch.x, patch.y, patch.z, ", width ", width));
      auto parameters = Choose({ 1, 2, 1 }, patch, Sigma);
      parameters.patchSigma = width;
      ExpectAgreement(parameters, Noisy(patch.z == 1 ? Extent{ 33, 83, 5 } : Extent{ 31, 35, 3 }));
    }
  }
}

TEST_P(Formula, HoldsForWindowsWiderThanATileAndTheImage)
{
  ExpectAgreement(Choose({ 40, 1, 0 }, { 2, 2, 0 }, Sigma), Noisy({ 140, 9 }));
  ExpectAgreement(Choose({ 1, 50, 0 }, { 3, 3, 0 }, Sigma), Noisy({ 9, 70 }));
  ExpectAgreement(Choose({ 20, 20, 9 }, { 1, 1, 1 }, Sigma), Noisy({ 19, 16, 3 }));
}

TEST_P(Formula, HoldsForTheWholeImage)
{
  for (const auto & [size, patch] : { std::pair{ Extent{ 37, 23 }, Offset{ 2, 2, 0 } },
                                      { { 37, 23 }, { 3, 3, 0 } },
                                      { { 23, 14 }, { 5, 5, 0 } },
                                      { { 23, 14 }, { 6, 6, 0 } },
                                      { { 11, 9, 7 }, { 1, 1, 1 } },
                                      { { 3, 2 }, { 3, 3, 0 } } })
  {
    for (const double width : { 0.0, 2.0 })
    {
      SCOPED_TRACE(Concatenate(size.x, " wide, radius ", patch.x, ", width ", width));
      auto parameters = Choose({}, patch, Sigma);
      parameters.wholeImage = true;
      parameters.patchSigma = width;
      ExpectAgreement(parameters, Noisy(size));
    }
  }
}

TEST_P(Formula, HoldsForTheWholeImageOverARangeThatHalvesCannotResolve)
{
  auto parameters = Choose({}, { 2, 2, 0 }, Sigma);
  parameters.wholeImage = true;
  Picture input = Noisy({ 30, 20 });
  input.All()(4, 4) = 65535;
  ExpectAgreement(parameters, input);
}

TEST_P(Formula, HoldsForRicianAndPoissonNoise)
{
  auto parameters = Choose({ 3, 3, 1 }, { 1, 1, 1 }, Sigma);
  parameters.noise = nlmeans::NoiseModel::Rician;
  ExpectAgreement(parameters, AddRicianNoise(Scene({ 60, 20, 3 }), Sigma));

  parameters.noise = nlmeans::NoiseModel::Poisson;
  parameters.gain = 3;
  parameters.offset = 45;
  parameters.strength = 0.9;
  ExpectAgreement(parameters, Noisy({ 60, 20, 3 }));
}

TEST_P(Formula, HoldsAroundPixelsThatAreNotFinite)
{
  Picture input = Noisy({ 30, 21 });
  input.All()(0, 0) = input.All()(14, 9) = std::numeric_limits<float>::quiet_NaN();
  input.All()(20, 15) = std::numeric_limits<float>::infinity();
  input.All()(21, 15) = -std::numeric_limits<float>::infinity();
  for (const Index radius : { 1, 2, 8 })
  {
    ExpectAgreement(Choose({ 3, 3, 0 }, { radius, radius, 0 }, Sigma), input);
  }
  auto parameters = Choose({}, { 2, 2, 0 }, Sigma);
  parameters.wholeImage = true;
  ExpectAgreement(parameters, input);
}

TEST_P(Formula, HoldsForRandomShapesAndSettings)
{
  std::mt19937 random(6);
  const auto   upTo = [&](Index most) { return static_cast<Index>(random() % (most + 1)); };
  for (int trial = 0; trial < 40; ++trial)
  {
    SCOPED_TRACE(trial);
    const Extent size{ 1 + upTo(trial % 4 == 0 ? 2 : 30), 1 + upTo(trial % 3 == 0 ? 2 : 20), 1 + upTo(1) * upTo(4) };
    auto         parameters = Choose({ upTo(4), upTo(4), upTo(2) }, { upTo(3), upTo(3), upTo(1) }, Sigma);
    parameters.sigma = Sigma * static_cast<double>(upTo(3)) / 2;
    parameters.strength = Sigma * static_cast<double>(2 + upTo(8)) / 5;
    parameters.patchSigma = static_cast<double>(upTo(2));
    parameters.presmoothing = static_cast<double>(upTo(2)) / 2;
    ExpectAgreement(parameters, Noisy(size));
  }
}
} // namespace
} // namespace cudamicroscopy::test
