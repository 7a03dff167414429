// SPDX-License-Identifier: Apache-2.0
// Sizes that need a large machine: run with --gtest_also_run_disabled_tests.
#include "cpu/Loops.h"
#include "cuda/Dispatch.h"
#include "median/Reference.h"
#include "support/Backends.h"

namespace cudamicroscopy::test
{
namespace
{
/** Filters a large uint16 image, and checks crops from its first pixel to its last. */
void
CheckCrops(Context context, Extent size, Offset radius)
{
  cpu::Executor             host;
  const auto                input = host.Allocate<std::uint16_t>(size);
  const auto                output = host.Allocate<std::uint16_t>(size);
  const View<std::uint16_t> pixels = input;
  cpu::ForEach(host, size, [=](Index x, Index y, Index z) {
    const auto i = static_cast<std::uint64_t>((z * size.y + y) * size.x + x) * 0x9E3779B97F4A7C15;
    pixels(x, y, z) = static_cast<std::uint16_t>((i ^ i >> 29) * i >> 48);
  });
  median::Median(context, { radius }, { pixels, View<std::uint16_t>(output) });
  for (Index eighth = 0; eighth <= 8; ++eighth)
  {
    Volume       crop(PixelType::UInt16, { 100, 100, Min<Index>(size.z, 10) });
    const Offset corner{ (size.x - 100) * eighth / 8,
                         (size.y - 100) * eighth / 8,
                         (size.z - crop.size.z) * eighth / 8 };
    host.Copy(input.Crop(corner, crop.size), crop.As<AnyView>().As<std::uint16_t>());
    // Only where the crop's edge is the image's are its borders right.
    const Offset start = eighth == 0 ? Offset{} : radius;
    const Index  cut = eighth % 8 == 0 ? 1 : 2;
    Volume       medians(crop.type, { 100 - cut * radius.x, 100 - cut * radius.y, crop.size.z - cut * radius.z });
    host.Copy(output.Crop(corner, crop.size).Crop(start, medians.size), medians.As<AnyView>().As<std::uint16_t>());
    ExpectMedian(crop, { radius }, medians, start);
  }
}
} // namespace

using LargeMedian = BackendTest;
ON_BOTH_BACKENDS(LargeMedian);

TEST_P(LargeMedian, DISABLED_FiltersMoreThanTwoBillionPixels)
{
  CheckCrops(MakeContext(), { 50000, 50000 }, { 2, 2 });
}

TEST_P(LargeMedian, DISABLED_TakesTheLargestWindow)
{
  std::mt19937 random(1);
  const Volume input = Volume::Random(PixelType::Float, { 40, 35 }, random);
  ExpectMedian(input, { { 2047, 2047 } }, MedianOf(MakeContext(), input, { { 2047, 2047 } }));
}

using FullGpu = GpuTest;

TEST_F(FullGpu, DISABLED_FinishesAVolumeInPiecesAndWorksAfterwards)
{
  Context context;
  context.backend = Backend::Cuda;
  Dispatch(context, {}, {}, [&](Executor & executor) {
    const auto ballast = executor.Allocate<std::byte>({ executor.AvailableBytes() - (300 << 20) });
    executor.Synchronize();
    CheckCrops(context, { 1000, 1000, 300 }, { 1, 1, 1 });
    CheckCrops(context, { 1000, 1000, 100 }, { 3, 3, 3 });
  });
  CheckCrops(context, { 300, 300, 30 }, { 2, 2, 2 });
  cuda::ReleaseCaches();
}
} // namespace cudamicroscopy::test
