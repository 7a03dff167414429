// SPDX-License-Identifier: Apache-2.0
#include "core/Maths.h"
#include "cuda/Dispatch.h"
#include "nlmeans/Blocks.h"
#include "nlmeans/Reference.h"
#include "support/Backends.h"

namespace cudamicroscopy::test
{
namespace
{
using Properties = BackendTest;
ON_BOTH_BACKENDS(Properties);

/** One for each kind of kernel. */
std::vector<std::pair<nlmeans::Parameters, Extent>>
Jobs()
{
  std::vector<std::pair<nlmeans::Parameters, Extent>> jobs{
    { Choose({ 4, 4, 0 }, { 2, 2, 0 }, 20), { 135, 41 } },   { Choose({ 19, 18, 0 }, { 3, 3, 0 }, 20), { 70, 61 } },
    { Choose({ 4, 3, 1 }, { 3, 2, 0 }, 20), { 50, 30, 3 } }, { Choose({ 2, 2, 2 }, { 1, 1, 1 }, 20), { 37, 21, 13 } },
    { Choose({ 2, 1, 0 }, { 8, 1, 0 }, 20), { 45, 30 } },    { Choose({}, { 3, 3, 0 }, 20), { 41, 30 } }
  };
  jobs.back().first.wholeImage = true;
  return jobs;
}

template <typename T>
std::vector<T>
DenoisedAs(Context context, const nlmeans::Parameters & parameters, const std::vector<T> & input, Extent size)
{
  std::vector<T> output(input.size());
  nlmeans::Denoise(
    context, { parameters, size, { 1, 1, 1 } }, DenseView(input.data(), size), DenseView(output.data(), size), {});
  return output;
}

TEST_P(Properties, ThreadsDoNotChangeABit)
{
  const Picture input = AddNoise(Scene({ 150, 70 }), 20);
  Context       one = MakeContext();
  Context       eight = MakeContext();
  one.threads = 1;
  eight.threads = 8;
  EXPECT_EQ(Denoised(one, {}, input).pixels, Denoised(eight, {}, input).pixels);
}

TEST_P(Properties, PiecesDoNotChangeABit)
{
  for (const auto & [parameters, size] : Jobs())
  {
    const Picture       input = AddNoise(Scene(size), 20);
    const nlmeans::Plan plan(parameters, size, { 1, 1, 1 });
    Picture             output{ size, std::vector<float>(size.Count()) };
    cpu::Executor       host;
    RunInPieces(host,
                { input.All(), output.All() },
                { plan.Halo(), {}, 400 },
                {},
                [&](const Neighborhood & piece, const Progress &) {
                  Context context = MakeContext();
                  nlmeans::Denoise(context, plan, { 20 }, piece, {});
                });
    EXPECT_EQ(LargestDifference(output, Denoised(MakeContext(), parameters, input)), 0) << size.x;
  }
}

TEST_P(Properties, AMaskOnlyChoosesWhichPixelsChange)
{
  for (const auto & [parameters, size] : Jobs())
  {
    const Picture             input = AddNoise(Scene(size), 20);
    Picture                   expected = Denoised(MakeContext(), parameters, input);
    std::vector<std::uint8_t> mask(size.Count());
    for (Index i = 0; i < size.Count(); ++i)
    {
      mask[i] = 3 * i < size.Count() && i % 7 > 1 ? 200 : 0;
      expected.pixels[i] = mask[i] != 0 ? expected.pixels[i] : input.pixels[i];
    }
    Picture output{ size, std::vector<float>(size.Count()) };
    Context context = MakeContext();
    context.deviceMemoryLimit = parameters.patchRadius[2] == 1U ? 60000 : 0;
    nlmeans::Denoise(
      context, { parameters, size, { 1, 1, 1 } }, input.All(), output.All(), DenseView(mask.data(), size));
    EXPECT_EQ(LargestDifference(output, expected), 0) << size.x;
  }
}

TEST_P(Properties, ScalingTheImageScalesTheResult)
{
  auto jobs = Jobs();
  for (const auto model : { nlmeans::NoiseModel::Gaussian, nlmeans::NoiseModel::Rician, nlmeans::NoiseModel::Poisson })
  {
    jobs.push_back({ {}, { 80, 60 } });
    jobs.back().first.noise = model;
  }
  for (auto [parameters, size] : jobs)
  {
    const auto shrink = [](const Picture & picture) {
      return Draw(picture.size, [&](Index x, Index y, Index z) { return picture.All()(x, y, z) / 1024; });
    };
    const Picture input = AddRicianNoise(Scene(size), 20);
    const Picture expected = shrink(Denoised(MakeContext(), parameters, input));
    if (parameters.sigma)
    {
      parameters.strength = parameters.sigma = 20.0 / 1024;
    }
    EXPECT_EQ(LargestDifference(Denoised(MakeContext(), parameters, shrink(input)), expected), 0) << size.x;
  }
}

TEST_P(Properties, AFlippedOrTransposedImageGivesTheResultLikewise)
{
  const auto turn = [](const Picture & picture, bool transpose) {
    const Extent size = picture.size;
    return transpose
             ? Draw({ size.y, size.x, size.z }, [&](Index x, Index y, Index z) { return picture.All()(y, x, z); })
             : Draw(size, [&](Index x, Index y, Index z) { return picture.All()(size.x - 1 - x, y, size.z - 1 - z); });
  };
  for (const Extent size : { Extent{ 131, 70 }, Extent{ 21, 18, 11 } })
  {
    const Picture input = AddNoise(Scene(size), 20);
    for (const bool transpose : { false, true })
    {
      EXPECT_LT(LargestDifference(Denoised(MakeContext(), {}, turn(input, transpose)),
                                  turn(Denoised(MakeContext(), {}, input), transpose)),
                2e-3);
    }
  }
}

TEST_P(Properties, AConstantAndACheckerboardStayAsTheyAre)
{
  auto jobs = Jobs();
  jobs.push_back({ {}, { 40, 30 } });
  for (auto [parameters, size] : jobs)
  {
    std::vector<std::uint16_t> image(size.Count(), 65535);
    EXPECT_EQ(DenoisedAs(MakeContext(), parameters, image, size), image);
    for (Index i = 0; i < size.Count(); ++i)
    {
      image[i] = (i % size.x + i / size.x % size.y + i / (size.x * size.y)) % 2 * 65535;
    }
    parameters.strength = 1;
    parameters.sigma.reset();
    EXPECT_EQ(DenoisedAs(MakeContext(), parameters, image, size), image);
  }
}

TEST_P(Properties, ABlackRegionStaysBlackAndDarkensNothing)
{
  const Extent  size{ 120, 90 };
  const Picture bright = AddNoise(Draw(size, [](Index, Index, Index) { return 200; }), 10);
  const Picture output =
    Denoised(MakeContext(), {}, Draw(size, [&](Index x, Index y, Index) { return x < 70 ? 0 : bright.All()(x, y); }));
  for (Index x = 0; x < size.x; ++x)
  {
    double mean = 0;
    for (Index y = 0; y < size.y; ++y)
    {
      mean += std::abs(output.All()(x, y)) / static_cast<double>(size.y);
    }
    EXPECT_NEAR(mean, x < 70 ? 0 : 200, x < 70 ? 1e-9 : 3) << x;
  }
}

TEST_P(Properties, EveryPixelTypeGivesTheRoundedResult)
{
  const Extent  size{ 33, 20 };
  const Picture noisy = AddNoise(Scene(size), 20);
  const Picture whole =
    Draw(size, [&](Index x, Index y, Index) { return Clamp(std::round(noisy.All()(x, y) / 2), 0.0F, 127.0F); });
  const auto parameters = Choose({ 3, 3, 0 }, { 2, 2, 0 }, 10);
  const auto expected = BruteForce(parameters, whole);
  const auto check = [&](auto pixel) {
    using T = decltype(pixel);
    const auto output =
      DenoisedAs(MakeContext(), parameters, std::vector<T>(whole.pixels.begin(), whole.pixels.end()), size);
    EXPECT_LT(LargestDifference({ output.begin(), output.end() }, expected), std::is_integral_v<T> ? 0.502 : 0.002)
      << NameOf(PixelTypeOf<T>);
  };
  std::apply([&](auto... pixels) { (check(pixels), ...); },
             std::tuple<std::uint8_t, std::int8_t, std::uint16_t, std::int16_t, std::uint32_t, std::int32_t, double>{});
}

TEST_P(Properties, IntegerOutputsSaturate)
{
  const Picture             input = Draw({ 20, 10 }, [](Index x, Index, Index) { return x < 10 ? -70 : 900; });
  std::vector<std::uint8_t> output(200, 7);
  Context                   context = MakeContext();
  nlmeans::Denoise(context,
                   { Choose({ 2, 2, 0 }, { 1, 1, 0 }, 5), input.size, { 1, 1, 1 } },
                   input.All(),
                   DenseView(output.data(), input.size),
                   {});
  EXPECT_EQ(output.front(), 0);
  EXPECT_EQ(output.back(), 255);
}

using OnDevice = GpuTest;

TEST_F(OnDevice, TakesArraysThereWithinOneMoreImageOfMemory)
{
  if constexpr (cuda::IsBuilt)
  {
    Context context;
    context.backend = Backend::Cuda;
    const Picture  input = AddNoise(Scene({ 512, 256 }), 20);
    const Picture  expected = Denoised(context, {}, input);
    cuda::Executor executor(context);
    const auto     there = executor.Clone(input.All());
    const auto     result = executor.Allocate<float>(input.size);
    context.stream = executor.Stream();
    context.deviceMemoryLimit = AnyConstView(there).Bytes();
    int pieces = 0;
    context.progress = Progress([&](double) { return ++pieces > 0; });
    EXPECT_NEAR(nlmeans::Denoise(context, { {}, input.size, { 1, 1, 1 } }, there, result, {}).sigma, 20, 1);
    EXPECT_EQ(executor.ToVector(result), expected.pixels);
    EXPECT_EQ(pieces, 1);
  }
}

TEST_F(OnDevice, SamplesAVolumeAlikeWithinATightLimit)
{
  if constexpr (cuda::IsBuilt)
  {
    Context context;
    context.backend = Backend::Cuda;
    const Picture  input = AddNoise(Scene({ 64, 48, 20 }), 20);
    cuda::Executor executor(context);
    const auto     there = executor.Clone(input.All());
    context.stream = executor.Stream();
    const auto means = [&](Index limit) {
      context.deviceMemoryLimit = limit;
      const auto          sample = nlmeans::SampleBlocks(context, there, 4096);
      std::vector<double> values;
      values.reserve(sample.usable.size());
      for (const auto & usable : sample.usable)
      {
        values.push_back(usable.block->mean);
      }
      return values;
    };
    EXPECT_GT(means(0).size(), 1000U);
    EXPECT_EQ(means(1 << 16), means(0));
  }
}
} // namespace
} // namespace cudamicroscopy::test
