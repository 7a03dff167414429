// SPDX-License-Identifier: Apache-2.0
#include "core/AutoChoice.h"
#include "core/BoundedCache.h"
#include "core/Complex.h"
#include "core/Random.h"
#include "core/Saturate.h"
#include "cpu/Parallel.h"
#include "support/Backends.h"

#include <atomic>
#include <complex>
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
