// SPDX-License-Identifier: Apache-2.0
// The fused and plain forms, the two back ends, pieces and the whole must all be one algorithm.
#include "cuda/Dispatch.h"
#include "fpm/Reconstruct.h"
#include "fpm/frames/Survey.h"
#include "fpm/setup/SetupJson.h"
#include "fpm/simulation/Simulate.h"
#include "support/Backends.h"
#include "support/Machines.h"

#include <random>

namespace cudamicroscopy::test
{
class Forms : public BackendTest
{
protected:
  using Image = std::vector<ComplexFloat>;
  static constexpr int Upsampling = 3;

  void
  Prepare(Index width, Index height, double na = 0.1)
  {
    parameters.setup = fpm::ParseSetup(Concatenate(
      R"({"version": 1, "wavelength_um": 0.532, "magnification": 4, "camera_pixel_um": 6.5, "led_height_mm": 70,
      "defocus_um": 10, "black_level": 2.5, "led_grid": {"pitch_mm": 4, "size": 5, "offset_mm": [1, 0.3]}, "objective_na": )",
      na,
      patterns,
      "}"));
    parameters.upsampling = Upsampling;
    parameters.epochs = 2;
    size = { width, height, parameters.setup.FrameCount() };
    std::mt19937                          random(width);
    std::uniform_real_distribution<float> uniform(-0.5, 0.5);
    Image                                 object(width * height * Square(Upsampling));
    for (auto & value : object)
    {
      value = { 0.7F + uniform(random), uniform(random) };
    }
    bytes.resize(size.Count());
    Context context = OnCpu();
    fpm::Simulate(context,
                  { parameters.setup, Upsampling, 300 },
                  DenseView(object.data(), { width * Upsampling, height * Upsampling }),
                  DenseView(bytes.data(), size));
  }

  template <typename TPixel = std::uint8_t>
  Image
  Solve(Context context = MakeContext())
  {
    const std::vector<TPixel> frames(bytes.begin(), bytes.end());
    Image                     result(size.x * size.y * Square(Upsampling));
    diagnostics = fpm::Reconstruct(context,
                                   fpm::Plan(parameters, size),
                                   { DenseView(frames.data(), size) },
                                   {},
                                   DenseView(result.data(), { size.x * Upsampling, size.y * Upsampling }));
    return result;
  }

  static double
  Difference(const Image & a, const Image & b)
  {
    double error = 0;
    double signal = 0;
    for (std::size_t i = 0; i < b.size(); ++i)
    {
      error += Norm(a.at(i) - b[i]);
      signal += Norm(b[i]);
    }
    return std::sqrt(error / signal);
  }

  static Context
  OnCpu()
  {
    Context context;
    context.backend = Backend::Cpu;
    return context;
  }

  void
  ExpectFusedEqualsPlainOnCpu()
  {
    parameters.fuse = false;
    const Image            plain = Solve(OnCpu());
    const fpm::Diagnostics expected = diagnostics;
    parameters.fuse = true;
    EXPECT_LT(Difference(Solve(), plain), 1e-4);
    EXPECT_LT(Difference(diagnostics.pupils, expected.pupils), 1e-3);
    EXPECT_THAT(diagnostics.residuals, testing::Pointwise(testing::DoubleNear(1e-4), expected.residuals));
  }

  std::string               patterns;
  fpm::Parameters           parameters;
  Extent                    size;
  std::vector<std::uint8_t> bytes;
  fpm::Diagnostics          diagnostics;
};
ON_BOTH_BACKENDS(Forms);

TEST_P(Forms, FusedEqualsPlainForNarrowAndWidePupils)
{
  for (const double na : { 0.04, 0.1, 0.163 })
  {
    for (const unsigned int tile : { 64, 128 })
    {
      SCOPED_TRACE(Concatenate("NA ", na, ", tile ", tile));
      Prepare(tile + 13, tile, na);
      parameters.tileSize = tile;
      ExpectFusedEqualsPlainOnCpu();
    }
  }
}

TEST_P(Forms, FusedEqualsPlainOnEveryInstructionSet)
{
  for (const unsigned int tile : { 64, 128 })
  {
    Prepare(tile, tile);
    parameters.tileSize = tile;
    OnEveryInstructionSet([&] { ExpectFusedEqualsPlainOnCpu(); });
  }
}

TEST_P(Forms, FusedEqualsPlainWithAnyAmountOfSharedMemory)
{
  if (GetParam() == ItkBackend::CPU)
  {
    GTEST_SKIP() << "only the GPU has shared memory";
  }
  // Short, so that it can run under a race checker.
  Prepare(128, 128, 0.04);
  parameters.epochs = 1;
  WithSharedMemoryOf({ 64, 83, 99, 227 }, [&] { ExpectFusedEqualsPlainOnCpu(); });
}

TEST_P(Forms, FramesAreSurveyedWhereTheyAre)
{
  // The lattice holds every row of these frames, and every odd column.
  Prepare(128, 40);
  const auto frames = DenseView(bytes.data(), size);
  Context    context = MakeContext();
  Dispatch(context, {}, {}, [&](auto & executor) {
    const auto survey = fpm::SurveyFrames(parameters, executor.Clone(frames), context);
    for (Index frame = 0; frame < size.z; ++frame)
    {
      double total = 0;
      for (Index i = 1; i < size.x * size.y; i += 2)
      {
        total += (&frames(0, 0, frame))[i];
      }
      EXPECT_DOUBLE_EQ(survey.at(frame).mean, total / (64 * 40) - 2.5);
    }
  });
}

TEST_P(Forms, FusedEqualsPlainOnCardsWith64And99Kilobytes)
{
  Prepare(128, 140);
  WithSharedMemoryOf({ 64, 99 }, [&] { ExpectFusedEqualsPlainOnCpu(); });
}

TEST_P(Forms, FusedEqualsPlainWithGainsAndDirections)
{
  if (GetParam() == ItkBackend::CPU)
  {
    GTEST_SKIP() << "only the GPU compares frames in a fused kernel";
  }
  for (const unsigned int tile : { 64, 128 })
  {
    Prepare(tile + 13, tile);
    parameters.tileSize = tile;
    parameters.solver = fpm::Solver::Sequential;
    parameters.recoverGains = parameters.refineDirections = true;
    WithSharedMemoryOf({ 64, 99, 227 }, [&] { ExpectFusedEqualsPlainOnCpu(); });
  }
}

TEST_P(Forms, FusedEqualsPlainForMultiplexedFrames)
{
  if (GetParam() == ItkBackend::CPU)
  {
    GTEST_SKIP() << "only the GPU has a fused kernel for these";
  }
  // One LED and several, whose windows overlap or lie apart.
  patterns =
    R"(, "frame_leds": [[12], [0, 24], [7, 8, 20], [11, 13, 17, 4], [1, 2, 3, 5, 6], [9, 10, 14, 15, 16, 18, 19, 21, 22, 23]])";
  for (const unsigned int tile : { 64, 128 })
  {
    Prepare(tile + 13, tile);
    parameters.tileSize = tile;
    WithSharedMemoryOf({ 64, 99, 227 }, [&] { ExpectFusedEqualsPlainOnCpu(); });
  }
}

TEST_P(Forms, FusedEqualsPlainOverSeveralWavesOfTiles)
{
  if (GetParam() == ItkBackend::CPU)
  {
    GTEST_SKIP() << "only the GPU works in waves";
  }
  Prepare(64 + 32 * 20, 64 + 32 * 19);
  parameters.tileSize = 64;
  parameters.tileOverlap = 32;
  ExpectFusedEqualsPlainOnCpu();
}

TEST_P(Forms, EveryPixelTypeAndEveryRunGiveTheSameBits)
{
  Prepare(131, 128);
  parameters.setup.saturationLevel = 255;
  for (const unsigned int tile : { 128, 64, 50 })
  {
    parameters.tileSize = tile;
    const Image expected = Solve();
    EXPECT_EQ(Difference(Solve<std::uint16_t>(), expected), 0) << tile;
    EXPECT_EQ(Difference(Solve<float>(), expected), 0) << tile;
  }
}

TEST_P(Forms, AgreeWithOneCpuThreadAtAwkwardSizes)
{
  Prepare(83, 37);
  parameters.tileSize = 45;
  Context single = OnCpu();
  single.threads = 1;
  const bool cpu = GetParam() == ItkBackend::CPU;
  EXPECT_LE(Difference(Solve(), Solve(single)), cpu ? 0 : 1e-4);
  // A gradient of signs turns a rounding error into a whole step, for a few pixels.
  parameters.solver = fpm::Solver::FeatureDomain;
  parameters.batchSize = 7;
  EXPECT_LE(Difference(Solve(), Solve(single)), cpu ? 0 : 5e-3);
}

TEST_P(Forms, AMemoryLimitChangesNothingUntilItIsRefused)
{
  Prepare(100, 900);
  parameters.tileSize = 64;
  Context context = MakeContext();
  context.deviceMemoryLimit = 6'000'000;
  EXPECT_LE(Difference(Solve(context), Solve()), 1e-6);
  if (GetParam() == ItkBackend::CUDA)
  {
    context.deviceMemoryLimit = 500'000;
    EXPECT_ERROR(Solve(context), "of GPU memory");
  }
}

TEST_P(Forms, RandomRegionsOfResidentFramesEqualTheWhole)
{
  Prepare(170, 150);
  parameters.tileSize = 24;
  const Image     whole = Solve();
  const fpm::Plan plan(parameters, size);
  std::mt19937    random(3);
  Context         context = MakeContext();
  Dispatch(context, {}, {}, [&](Executor & executor) {
    const auto frames = executor.Clone(DenseView(bytes.data(), size));
    executor.Synchronize();
    for (int trial = 0; trial < 5; ++trial)
    {
      const Offset      at{ static_cast<Index>(random() % 440), static_cast<Index>(random() % 380) };
      const Extent      extent{ static_cast<Index>(1 + random() % 70), static_cast<Index>(1 + random() % 70) };
      const fpm::Region pixels = fpm::PixelsFor(plan, { { at.x, at.x + extent.x }, { at.y, at.y + extent.y } }, {});
      const auto        piece = executor.Allocate<ComplexFloat>(extent);
      executor.Synchronize();
      fpm::Reconstruct(
        context,
        plan,
        { frames.Crop({ pixels.x.begin, pixels.y.begin }, { pixels.x.Count(), pixels.y.Count(), size.z }),
          pixels.x.begin,
          pixels.y.begin },
        at,
        piece);
      const Image expected = cpu::Executor().ToVector(
        DenseView(whole.data(), { size.x * Upsampling, size.y * Upsampling }).Crop(at, extent));
      EXPECT_LE(Difference(executor.ToVector(piece), expected), GetParam() == ItkBackend::CPU ? 0 : 1e-4) << trial;
    }
  });
}
} // namespace cudamicroscopy::test
