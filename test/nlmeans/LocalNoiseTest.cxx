// SPDX-License-Identifier: Apache-2.0
// Noise that varies across the image, and sums of squares over coils.
#include "itkNonLocalMeansImageFilter.h"
#include "nlmeans/Noise.h"
#include "nlmeans/Reference.h"
#include "support/FilterContract.h"

namespace cudamicroscopy::test
{
namespace
{
using nlmeans::NoiseModel;
using Volume = itk::Image<float, 3>;
using Filter = itk::NonLocalMeansImageFilter<Volume>;

/** From 5 at the corners to 15 in the middle. */
Picture
Dome(Extent size)
{
  return Draw(size, [&](Index x, Index y, Index z) {
    const auto off = [](Index at, Index length) { return Square(Ratio(2 * at + 1 - length, length)); };
    return 5 + 10 * std::exp(-2 * (off(x, size.x) + off(y, size.y) + off(z, size.z) / 2));
  });
}

/** Noise of each pixel's own sigma: Gaussian for 0 coils, and otherwise that of magnitudes. */
Picture
AddLocalNoise(const Picture & clean, const Picture & sigmas, unsigned coils = 0)
{
  const auto each = [&](const Picture & a, const auto & combine) {
    return Draw(a.size, [&](Index x, Index y, Index z) { return combine(a.All()(x, y, z), sigmas.All()(x, y, z)); });
  };
  const Picture relative = each(clean, std::divides<>());
  return each(coils == 0 ? AddNoise(relative, 1) : AddRicianNoise(relative, 1, coils), std::multiplies<>());
}

Volume::Pointer
ImageOf(const Picture & picture)
{
  return MakeImage<Volume>(itk::MakeSize(picture.size.x, picture.size.y, picture.size.z),
                           [&](const auto & at) { return picture.All()(at[0], at[1], at[2]); });
}

nlmeans::Noise
NoiseOf(const Picture & picture, const nlmeans::Parameters & parameters = {})
{
  return nlmeans::FindNoise({ parameters, picture.size, { 1, 1, 1 } },
                            [&](std::size_t most) { return nlmeans::SampleBlocks(Context{}, picture.All(), most); });
}

class LocalNoise : public BackendTest
{
protected:
  static Filter::Pointer
  Make(const Picture & input)
  {
    auto filter = Filter::New();
    filter->SetBackend(GetParam());
    filter->SetInput(ImageOf(input));
    return filter;
  }

  static std::vector<float>
  Result(const Filter::Pointer & filter)
  {
    filter->UpdateLargestPossibleRegion();
    return PixelsOf(filter->GetOutput());
  }
};
ON_BOTH_BACKENDS(LocalNoise);

TEST_P(LocalNoise, FollowsTheFormulaWithASigmaForEachPixel)
{
  for (const Offset patch : { Offset{ 0, 0, 0 }, { 2, 2, 0 }, { 3, 3, 0 }, { 4, 4, 0 }, { 1, 1, 1 }, { 2, 2, 1 } })
  {
    for (const unsigned coils : { 0, 4 })
    {
      const Extent  size = patch.z == 0 ? Extent{ 133, 27 } : Extent{ 33, 70, 3 };
      const Picture sigmas = Dome(size);
      const Picture input = AddLocalNoise(Scene(size), sigmas, coils);
      auto          parameters = Choose({ 2, 3, 1 }, patch, 1.2);
      parameters.sigma.reset();
      parameters.hasSigmaMap = true;
      parameters.noise = coils > 0 ? NoiseModel::Rician : NoiseModel::Gaussian;
      parameters.coils = Max(coils, 1U);
      Picture output = input;
      Context context = MakeContext();
      nlmeans::Denoise(
        context, { parameters, size, { 1, 1, 1 } }, {}, { input.All(), output.All() }, {}, { sigmas.All(), {} });
      EXPECT_LT(LargestDifference(output.pixels, BruteForce(parameters, input, sigmas.pixels)), 2e-4 * 15)
        << "patch " << patch.x << patch.y << patch.z << ", coils " << coils;
    }
  }
}

TEST_P(LocalNoise, IsFoundAtEveryPixelAndDenoisesAsWellAsTheTruth)
{
  for (const auto & [size, coils] :
       { std::pair{ Extent{ 256, 200 }, 0U }, { { 64, 64, 32 }, 0U }, { { 256, 200 }, 4U } })
  {
    const Picture clean = Scene(size);
    const Picture sigmas = Dome(size);
    const auto    filter = Make(AddLocalNoise(clean, sigmas, coils));
    filter->SetNoise(coils > 0 ? itk::NonLocalMeansEnums::Noise::Rician : itk::NonLocalMeansEnums::Noise::Gaussian);
    filter->SetCoils(Max(coils, 1U));
    filter->SetSearchRadius(size.z > 1 ? 2 : 5);
    filter->LocalNoiseOn();
    const double estimated = Psnr({ size, Result(filter) }, clean);
    EXPECT_TRUE(filter->GetWarnings().empty());
    const auto found = PixelsOf(filter->GetSigmaMapUsed().GetPointer());
    EXPECT_LT(RelativeError(found, sigmas.pixels), 0.07) << size.z << " slices";
    for (std::size_t i = 0; i < found.size(); ++i)
    {
      // The worst is a corner whose blocks all hold an edge, and which takes its sigma from further in.
      ASSERT_NEAR(found[i] / sigmas.pixels[i], 1, 0.3) << "pixel " << i << " of " << size.z << " slices";
    }
    filter->LocalNoiseOff();
    filter->SetSigmaMap(ImageOf(sigmas));
    EXPECT_GT(estimated, Psnr({ size, Result(filter) }, clean) - 0.3);
  }
}

TEST_P(LocalNoise, StreamsToTheBitFromAMapOrFromItsOwnSigmas)
{
  const Extent  size{ 70, 150 };
  const Picture sigmas = Draw(size, [](Index x, Index y, Index) {
    return x == 9 ? 0 : x == 11 ? NAN : std::exp2(Ratio(y, 30));
  });
  const Picture input = AddLocalNoise(Scene(size), Dome(size));
  for (const bool mapped : { false, true })
  {
    const auto whole = Make(input);
    const auto pieces = Make(input);
    for (const auto & filter : { whole, pieces })
    {
      mapped ? filter->SetSigmaMap(ImageOf(sigmas)) : filter->LocalNoiseOn();
    }
    const auto expected = Result(whole);
    pieces->SetLocalSigmas(whole->GetLocalSigmasUsed());
    pieces->SetDeviceMemoryLimit(50'000);
    const auto streamer = itk::StreamingImageFilter<Volume, Volume>::New();
    streamer->SetInput(pieces->GetOutput());
    streamer->SetNumberOfStreamDivisions(3);
    streamer->Update();
    EXPECT_EQ(PixelsOf(streamer->GetOutput()), expected);
    EXPECT_EQ(expected[70 * 99 + 9] == input.pixels[70 * 99 + 9], mapped);
    EXPECT_EQ(expected[70 * 99 + 11] == input.pixels[70 * 99 + 11], mapped);
  }
}

TEST_P(LocalNoise, RefusesWhatContradictsItself)
{
  const Picture input = AddNoise(Scene({ 40, 40 }), 5);
  const auto    filter = Make(input);
  filter->SetSigmaMap(ImageOf(Draw(input.size, [](Index x, Index, Index) { return x - 1; })));
  EXPECT_ERROR(filter->Update(), "negative pixels");
  filter->LocalNoiseOn();
  EXPECT_ERROR(filter->Update(), "give only one of them");
  filter->SetSigmaMap(ImageOf(Scene({ 4, 4 })));
  EXPECT_ERROR(filter->Update(), "give a sigma map of the image's size");
  filter->SetSigmaMap(nullptr);
  filter->SetLocalSigmas({ 1, 2, 3 });
  EXPECT_ERROR(filter->Update(), "give the 4 that a run on it reports");
  filter->SetCoils(8);
  EXPECT_ERROR(filter->Update(), "Rician noise only");
}

TEST(UniformNoise, IsDoubtedOnlyWhereItClearlyVaries)
{
  for (const Extent size : { Extent{ 300, 200 }, { 64, 64, 32 } })
  {
    EXPECT_THAT(NoiseOf(AddLocalNoise(Scene(size), Dome(size))).doubt(), testing::HasSubstr("--local-noise"));
  }
  nlmeans::Parameters rician;
  rician.noise = NoiseModel::Rician;
  for (unsigned seed = 0; seed < 20; ++seed)
  {
    // Half is dark, and a quarter has a texture several times as strong as the noise.
    const Extent  size{ 30 + 15 * seed, 250 - 10 * seed, seed % 5 == 0 ? 20 : 1 };
    const Picture grain = AddNoise(Scene({ size.x / 3 + 1, size.y / 3 + 1 }), 30, seed);
    const Picture clean = Draw(size, [&](Index x, Index y, Index) {
      return 2 * x < size.x ? 0 : 2 * y < size.y ? 150 : 100 + grain.All()(x / 3, y / 3);
    });
    EXPECT_EQ(NoiseOf(AddNoise(clean, 5, seed + 50)).doubt(), "") << seed;
    EXPECT_EQ(NoiseOf(AddRicianNoise(clean, 5), rician).doubt(), "") << seed;
  }
}

using Coils = BackendTest;
ON_BOTH_BACKENDS(Coils);

TEST_P(Coils, GiveSigmaAndRemoveTheNoiseFloor)
{
  for (const unsigned coils : { 2, 8, 32 })
  {
    for (const double background : { 0.0, 150.0 })
    {
      const double  weak = 15 * std::sqrt(coils);
      const Picture clean = Draw({ 200, 160 }, [&](Index x, Index, Index) { return x < 100 ? background : weak; });
      const Picture noisy = AddRicianNoise(clean, 10, coils);
      nlmeans::Parameters parameters;
      parameters.noise = NoiseModel::Rician;
      parameters.coils = coils;
      EXPECT_NEAR(NoiseOf(noisy, parameters).sigma, 10, 0.4) << coils << " coils on " << background;
      const Picture result = Denoised(MakeContext(), parameters, noisy);
      double        sum = 0;
      for (Index i = 0; i < Index{ 80 } * 160; ++i)
      {
        sum += result.All()(120 + i % 80, i / 80);
      }
      EXPECT_NEAR(sum / (80 * 160) / weak, 1, 0.05) << coils << " coils on " << background;
    }
  }
}
} // namespace
} // namespace cudamicroscopy::test
