// SPDX-License-Identifier: Apache-2.0
// What is found without being told: the noise, the radii, and how well the defaults do.
#include "nlmeans/Noise.h"

#include "core/Random.h"
#include "nlmeans/Reference.h"
#include "support/Backends.h"

#include <numeric>

namespace cudamicroscopy::test
{
namespace
{
using nlmeans::NoiseModel;

nlmeans::Parameters
With(NoiseModel model)
{
  nlmeans::Parameters parameters;
  parameters.noise = model;
  return parameters;
}

nlmeans::Noise
NoiseOf(const Picture & picture, const nlmeans::Parameters & parameters = {})
{
  return nlmeans::FindNoise({ parameters, picture.size, { 1, 1, 1 } },
                            [&](std::size_t most) { return nlmeans::SampleBlocks(Context{}, picture.All(), most); });
}

/** A bright scene whose left part is dark. */
Picture
HalfDark(Extent size, double dark)
{
  const Picture scene = Scene(size);
  return Draw(size, [&](Index x, Index y, Index z) { return 2 * x < size.x ? dark : scene.All()(x, y, z); });
}

Picture
CountPhotons(const Picture & clean, double gain)
{
  std::uint64_t position = 0;
  return Draw(clean.size, [&](Index x, Index y, Index z) {
    return gain * Random(3, position++).Poisson(clean.All()(x, y, z) / gain);
  });
}

TEST(Estimate, FindsGaussianNoiseInImagesOfAnyShape)
{
  for (const Extent size : { Extent{ 200, 150 }, { 40, 40, 20 }, { 5000, 3 }, { 1, 200, 100 } })
  {
    for (const double sigma : { 3.0, 40.0 })
    {
      EXPECT_NEAR(NoiseOf(AddNoise(Scene(size), sigma)).sigma, sigma, 0.06 * sigma) << size.x;
    }
  }
}

TEST(Estimate, IgnoresBlackClippedAndMissingPixels)
{
  const Picture noisy = AddNoise(Scene({ 300, 200 }), 10);
  const auto    spoilt = [&](const auto & change) {
    return NoiseOf(Draw(noisy.size, [&](Index x, Index y, Index) { return change(x, noisy.All()(x, y)); })).sigma;
  };
  EXPECT_NEAR(spoilt([](Index x, float value) { return x < 203 ? 0 : value; }), 10, 0.5);
  EXPECT_NEAR(spoilt([](Index x, float value) { return x < 203 ? std::nan("") : value; }), 10, 0.5);
  EXPECT_NEAR(spoilt([](Index, float value) { return Clamp(value, 50.0F, 180.0F); }), 10, 0.5);
}

TEST(Estimate, IsZeroWithoutNoise)
{
  for (const auto model : { NoiseModel::Gaussian, NoiseModel::Rician, NoiseModel::Poisson })
  {
    EXPECT_EQ(NoiseOf(Draw({ 30, 30 }, [](Index, Index, Index) { return 7; }), With(model)).sigma, 0);
    EXPECT_EQ(NoiseOf(Scene({ 1, 1 }), With(model)).sigma, 0);
  }
}

TEST(Estimate, FindsRicianNoiseWhateverTheBackground)
{
  for (const double dark : { 0.0, 10.0, 20.0, 100.0 })
  {
    EXPECT_NEAR(NoiseOf(AddRicianNoise(HalfDark({ 300, 300 }, dark), 10), With(NoiseModel::Rician)).sigma, 10, 0.5)
      << dark;
  }
}

TEST(Estimate, FindsACamerasGainAndKeepsWhatIsGiven)
{
  Picture frame = AddNoise(CountPhotons(HalfDark({ 400, 400 }, 0), 2), 3);
  for (float & pixel : frame.pixels)
  {
    pixel += 100;
  }
  auto parameters = With(NoiseModel::Poisson);
  auto noise = NoiseOf(frame, parameters);
  EXPECT_NEAR(noise.gain, 2, 0.2);
  EXPECT_NEAR(noise.offset, 100, 1);
  EXPECT_NEAR(noise.sigma, 3, 0.5);
  parameters.sigma = 3;
  parameters.gain = 2;
  noise = NoiseOf(frame, parameters);
  EXPECT_EQ(noise.sigma, 3);
  EXPECT_EQ(noise.gain, 2);
  EXPECT_NEAR(noise.offset, 100, 1);
}

TEST(Radii, FollowTheSpacing)
{
  const auto radii = [](Extent size, std::array<double, 3> spacing) {
    const nlmeans::Plan plan({}, size, spacing);
    return Concatenate(plan.patchRadius.x,
                       plan.patchRadius.y,
                       plan.patchRadius.z,
                       " ",
                       plan.searchRadius.x,
                       plan.searchRadius.y,
                       plan.searchRadius.z);
  };
  EXPECT_EQ(radii({ 99, 99, 1 }, { 5, 5, 0.1 }), "220 770");
  EXPECT_EQ(radii({ 99, 99, 1 }, { 1, 2, 1 }), "210 740");
  EXPECT_EQ(radii({ 99, 99, 99 }, { 4, 4, 5 }), "111 554");
  EXPECT_EQ(radii({ 99, 99, 99 }, { 0.1, 0.1, 0.5 }), "220 771");
  EXPECT_EQ(radii({ 128, 128, 10 }, { 2, 2, 53 }), "220 770");
  EXPECT_EQ(radii({ 10, 128, 128 }, { 53, 2, 2 }), "022 077");
}

using Defaults = BackendTest;
ON_BOTH_BACKENDS(Defaults);

TEST_P(Defaults, RemoveMostOfTheNoiseAndLoseLittleByEstimatingIt)
{
  for (const Extent size : { Extent{ 160, 120 }, { 40, 30, 16 } })
  {
    const Picture       clean = Scene(size);
    const Picture       noisy = AddNoise(clean, 15);
    nlmeans::Parameters told;
    told.sigma = 15;
    const double best = Psnr(Denoised(MakeContext(), told, noisy), clean);
    EXPECT_GT(best, Psnr(noisy, clean) + 8);
    EXPECT_GT(Psnr(Denoised(MakeContext(), {}, noisy), clean), best - 0.3);
  }
}

TEST_P(Defaults, RicianRemovesFourFifthsOfTheBiasInTheDark)
{
  for (const Extent size : { Extent{ 256, 256 }, { 64, 48, 24 } })
  {
    for (const double dark : { 0.0, 10.0 })
    {
      const Picture noisy = AddRicianNoise(HalfDark(size, dark), 10);
      const auto    bias = [&](const Picture & picture) {
        const Extent part{ size.x / 2 - 4, size.y, size.z };
        const auto   pixels = Draw(part, [&](Index x, Index y, Index z) { return picture.All()(x, y, z); }).pixels;
        return std::accumulate(pixels.begin(), pixels.end(), 0.0) / static_cast<double>(part.Count()) - dark;
      };
      EXPECT_LT(std::abs(bias(Denoised(MakeContext(), With(NoiseModel::Rician), noisy))), 0.2 * bias(noisy))
        << size.z << " slices at " << dark;
    }
  }
}

TEST_P(Defaults, PoissonBeatsGaussianOnFewPhotons)
{
  const Picture clean = HalfDark({ 256, 200 }, 8);
  const Picture noisy = CountPhotons(clean, 10);
  EXPECT_GT(Psnr(Denoised(MakeContext(), With(NoiseModel::Poisson), noisy), clean),
            Psnr(Denoised(MakeContext(), {}, noisy), clean) + 0.5);
}
} // namespace
} // namespace cudamicroscopy::test
