// SPDX-License-Identifier: Apache-2.0
#include "core/AutoChoice.h"
#include "core/BoundedCache.h"
#include "core/Complex.h"
#include "core/Random.h"
#include "core/Saturate.h"
#include "core/Selection.h"
#include "core/SmallDft.h"
#include "cpu/Parallel.h"
#include "cpu/Polar.h"
#include "support/Backends.h"

#include <atomic>
#include <complex>
#include <random>
#include <thread>

namespace cudamicroscopy::test
{
TEST(Backend, AutoTakesTheGpuOnlyWhereItRepaysTheTransfer)
{
  int        probes = 0;
  const auto present = [&] { return ++probes, std::string(); };
  const auto absent = [] { return std::string("it is missing"); };
  EXPECT_EQ(ChooseBackend(Backend::Auto, { 0.1, 1e9 }, 4, present), Backend::Cpu);
  EXPECT_EQ(ChooseBackend(Backend::Cpu, { 100, 1 }, 4, present), Backend::Cpu);
  EXPECT_EQ(probes, 0);
  EXPECT_EQ(ChooseBackend(Backend::Auto, { 10, 1e9 }, 4, present), Backend::Cuda);
  EXPECT_EQ(ChooseBackend(Backend::Auto, { 10, 1e9 }, 4, absent), Backend::Cpu);
  EXPECT_ERROR(ChooseBackend(Backend::Cuda, {}, 4, absent), "but it is missing");
}

TEST(Backend, AutoEndsOnlyTheJobThatAskedToKnow)
{
  const Context outer;
  const Context inner;
  int           steps = 0;
  EXPECT_FALSE(RunUnlessAutoPicksGpu(outer, [&] {
    NoteThatAutoPickedGpu(inner);
    EXPECT_TRUE(RunUnlessAutoPicksGpu(inner, [&] { ++steps; }));
    NoteThatAutoPickedGpu(outer);
    ++steps;
  }));
  EXPECT_EQ(steps, 1);
  EXPECT_NO_THROW(NoteThatAutoPickedGpu(outer));
}

TEST(Backend, NamesAreReadInAnyCase)
{
  EXPECT_EQ(ParseBackend("CUDA", "X"), Backend::Cuda);
  EXPECT_ERROR(ParseBackend("gpu", "X"), "X is 'gpu'");
}

TEST(Progress, PartsNestAndNeverGoBack)
{
  std::vector<double> seen;
  const Progress      progress([&](double fraction) { return seen.push_back(fraction), true; });
  progress.Part(0.5, 1).Part(0.5, 1).Report(0.5);
  progress.Report(0.25);
  EXPECT_THAT(seen, testing::ElementsAre(0.875, 0.875));
}

TEST(Progress, OtherThreadsLearnOfAStopButNeverCallTheListener)
{
  int            calls = 0;
  const Progress progress([&](double) { return ++calls, false; });
  std::thread([&] { EXPECT_NO_THROW(progress.Report(0.1)); }).join();
  EXPECT_THROW(progress.Report(0.2), Aborted);
  std::thread([&] { EXPECT_THROW(progress.Report(0.3), Aborted); }).join();
  EXPECT_EQ(calls, 1);
}

TEST(BoundedCache, EvictsTheLeastRecentlyUsed)
{
  BoundedCache<int, int> cache(2);
  std::vector<int>       made;
  for (const int key : { 1, 2, 1, 3, 1, 2 })
  {
    EXPECT_EQ(*cache.Get(key, [&] { return made.push_back(key), std::make_shared<int>(key); }), key);
  }
  EXPECT_THAT(made, testing::ElementsAre(1, 2, 3, 2));
}

TEST(ParallelFor, RunsEachTaskOnceWhenNested)
{
  std::vector<std::atomic<int>> visits(400);
  cpu::ParallelFor(8, 20, [&](Index i) { cpu::ParallelFor(8, 20, [&](Index j) { ++visits[20 * i + j]; }); });
  EXPECT_TRUE(std::all_of(visits.begin(), visits.end(), [](const auto & count) { return count == 1; }));
}

TEST(ParallelFor, PassesOnAnException)
{
  EXPECT_ERROR(cpu::ParallelFor(4, 100, [](Index i) { Require(i != 37, "task ", i); }), "task 37");
}

TEST(Phasor, MatchesTheLibrary)
{
  for (int i = -3000; i <= 3000; ++i)
  {
    const double       turns = 1e6 + i * 0.00137;
    const ComplexFloat value = PhasorAs<float>(turns);
    EXPECT_LT(std::abs(std::complex<double>(value.re, value.im) - std::polar(1.0, 2 * Pi * i * 0.00137)), 6e-7);
  }
}

TEST(SmallDft, FollowsTheDefinitionAtEveryLength)
{
  Unroll<20>([](auto index) {
    constexpr int length = decltype(index)::value + 1;
    const auto    input = [](int j) { return std::polar(1.0 + j % 3, 0.7 * j * j); };
    ComplexFloat  values[length];
    for (int j = 0; j < length; ++j)
    {
      values[j] = { static_cast<float>(input(j).real()), static_cast<float>(input(j).imag()) };
    }
    SmallDft<length, -1>(values);
    for (int k = 0; k < length; ++k)
    {
      std::complex<double> error(values[k].re, values[k].im);
      for (int j = 0; j < length; ++j)
      {
        error -= input(j) * std::polar(1.0, -2 * Pi * j * k / length);
      }
      EXPECT_LT(std::abs(error), 5e-6) << k << " of " << length;
    }
  });
}

TEST(SelectNth, AgreesWithASortWhateverTheTiesAndTheOrder)
{
  std::mt19937 random(1);
  for (int trial = 0; trial < 400; ++trial)
  {
    std::vector<unsigned> values(1 + random() % 900);
    std::generate(values.begin(), values.end(), [&] { return random() % (trial % 2 == 0 ? 1 + trial % 7 : 100000); });
    std::sort(values.begin(), trial % 3 == 0 ? values.end() : values.begin(), std::greater());
    std::vector<unsigned> sorted = values;
    std::sort(sorted.begin(), sorted.end());
    const auto nth = values.begin() + static_cast<Index>(random() % values.size());
    SelectNth(values.begin(), nth, values.end());
    std::sort(values.begin(), nth);
    std::sort(nth + 1, values.end());
    ASSERT_EQ(values, sorted);
  }
}

TEST(PolarParts, MatchTheLibraryToTheLastBitOrSo)
{
  std::vector<std::complex<float>> values{ { 0, 0 },           { -0.0F, 0 },      { -1, -0.0F }, { -1, 0 }, { 0, 2 },
                                           { 1e-42F, 1e-43F }, { 2e38F, -1e38F }, { NAN, 1 },    { 1, NAN } };
  for (int i = 0; i < 5000; ++i)
  {
    values.emplace_back(std::polar(std::pow(10.0, i % 41 - 20), 0.00137 * i));
  }
  std::vector<float> moduli(values.size());
  std::vector<float> angles(values.size());
  cpu::ToPolarPart(values.data(), static_cast<Index>(values.size()), false, moduli.data());
  cpu::ToPolarPart(values.data(), static_cast<Index>(values.size()), true, angles.data());
  for (std::size_t i = 0; i < values.size(); ++i)
  {
    EXPECT_THAT(moduli[i], testing::NanSensitiveFloatEq(std::abs(values[i]))) << values[i];
    EXPECT_THAT(angles[i], testing::NanSensitiveFloatEq(std::arg(values[i]))) << values[i];
  }
}

TEST(Saturate, RoundsAndClamps)
{
  EXPECT_EQ(Saturate<std::uint8_t>(254.6F), 255);
  EXPECT_EQ(Saturate<std::uint8_t>(300.0), 255);
  EXPECT_EQ(Saturate<std::int16_t>(-1e9), -32768);
  EXPECT_EQ(Saturate<std::int32_t>(3e9F), 2147483647);
  EXPECT_EQ(Saturate<std::uint16_t>(std::nan("")), 0);
}

TEST(Random, PoissonHasItsMeanAndVariance)
{
  constexpr int draws = 100000;
  for (const double mean : { 0.3, 7.0, 63.0, 65.0, 5000.0 })
  {
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < draws; ++i)
    {
      const double deviation = Random(5, i).Poisson(mean) - mean;
      sum += deviation;
      squares += deviation * deviation;
    }
    EXPECT_NEAR(sum / draws, 0, 4 * std::sqrt(mean / draws)) << mean;
    EXPECT_NEAR(squares / draws / mean, 1, 0.03) << mean;
  }
}
} // namespace cudamicroscopy::test
