// SPDX-License-Identifier: Apache-2.0
// The median of random pixels: on the device, and through Update() on either back end beside ITK's own filter.
// A case's arguments are the window's side in x and y, and its depth.
#include "median/Median.h"

#include "benchmark/Timing.h"
#include "itkCudaMedianImageFilter.h"

#include "itkMedianImageFilter.h"

#include <random>

namespace cudamicroscopy::test
{
namespace
{
template <typename T>
using Volume = itk::Image<T, 3>;
using ItkBackend = itk::CudaMicroscopyEnums::Backend;

template <typename T>
View<T>
Noise(Extent size)
{
  static std::vector<T> values;
  static std::mt19937   random(1);
  while (static_cast<Index>(values.size()) < size.Count())
  {
    values.push_back(std::is_integral_v<T> ? static_cast<T>(random()) : static_cast<T>(random() * 0x1p-16));
  }
  return DenseView(values.data(), size);
}

Extent
SizeFor(const benchmark::State & state, Index side, Index cubeSide)
{
  return state.range(1) == 1 ? Extent{ side, side } : Extent{ cubeSide, cubeSide, cubeSide };
}

void
CountPixels(benchmark::State & state, Extent size)
{
  state.counters["pixels"] = { static_cast<double>(size.Count()), benchmark::Counter::kIsIterationInvariantRate };
}

template <typename T, median::Border VBorder = median::Border::Extend, median::Shape VShape = median::Shape::Box>
void
MedianOnDevice(benchmark::State & state)
{
  OnGpu(state, [&](Executor & executor, Context & context) {
    const auto   input = executor.Clone(Noise<T>(SizeFor(state, 8192, 384)));
    const auto   output = executor.Allocate<T>(input.size);
    const Offset radius{ state.range(0) / 2, state.range(0) / 2, state.range(1) / 2 };
    Time(state, executor, [&] { median::Median(context, { radius, VBorder, VShape }, { input, output }); });
    CountPixels(state, input.size);
  });
}

/** Each run allocates its output anew, as a user's first Update() does. */
template <typename TFilter>
void
TimeUpdate(benchmark::State & state, TFilter & filter, Extent size)
{
  using Pixel = typename TFilter::InputPixelType;
  const auto toSize = [](Index x, Index y, Index z) { return itk::MakeSize(x, y, z); };
  const auto image = Volume<Pixel>::New();
  image->SetRegions(toSize(size.x, size.y, size.z));
  image->GetPixelContainer()->SetImportPointer(Noise<Pixel>(size).data, size.Count());
  filter.SetInput(image);
  filter.SetRadius(toSize(state.range(0) / 2, state.range(0) / 2, state.range(1) / 2));
  for ([[maybe_unused]] const auto iteration : state)
  {
    filter.Update();
    filter.GetOutput()->ReleaseData();
  }
  CountPixels(state, size);
}

template <typename T>
void
MedianFromHost(benchmark::State & state)
{
  OnGpu(state, [&](Executor &, Context &) {
    const auto filter = itk::CudaMedianImageFilter<Volume<T>>::New();
    filter->SetBackend(ItkBackend::CUDA);
    TimeUpdate(state, *filter, SizeFor(state, 8192, 384));
  });
}

/** Small enough for ITK's filter to finish in seconds. */
Extent
CpuSize(const benchmark::State & state)
{
  const Index samples = state.range(0) * state.range(0) * state.range(1);
  return samples < 50 ? SizeFor(state, 2048, 160) : SizeFor(state, 512, 64);
}

template <typename T>
void
MedianOnCpu(benchmark::State & state)
{
  const auto filter = itk::CudaMedianImageFilter<Volume<T>>::New();
  filter->SetBackend(ItkBackend::CPU);
  TimeUpdate(state, *filter, CpuSize(state));
}

template <typename T>
void
MedianOfItk(benchmark::State & state)
{
  TimeUpdate(state, *itk::MedianImageFilter<Volume<T>, Volume<T>>::New(), CpuSize(state));
}

void
SmallWindows(benchmark::Benchmark * cases)
{
  cases->Args({ 3, 1 })->Args({ 5, 1 })->Args({ 3, 3 })->UseRealTime()->Unit(benchmark::kMillisecond);
}

void
AllWindows(benchmark::Benchmark * cases)
{
  SmallWindows(cases);
  cases->ArgsProduct({ { 1, 7, 9, 11, 13, 15, 17, 21, 25, 31, 61 }, { 1 } });
  cases->Args({ 1, 3 })
    ->Args({ 3, 5 })
    ->Args({ 5, 3 })
    ->Args({ 5, 5 })
    ->Args({ 7, 3 })
    ->Args({ 1, 51 })
    ->Args({ 7, 7 })
    ->Args({ 11, 11 });
}
} // namespace

BENCHMARK(MedianOnDevice<float>)->Apply(AllWindows)->Args({ 257, 1 });
BENCHMARK(MedianOnDevice<std::uint16_t>)->Apply(AllWindows);
BENCHMARK(MedianOnDevice<std::uint8_t>)->Apply(AllWindows);
BENCHMARK(MedianOnDevice<double>)->Apply(AllWindows);
BENCHMARK(MedianOnDevice<float, median::Border::Shrink>)->Apply(SmallWindows);
BENCHMARK(MedianOnDevice<float, median::Border::Reflect>)->Apply(SmallWindows);
BENCHMARK(MedianOnDevice<float, median::Border::Extend, median::Shape::Disc>)->Apply(AllWindows);
BENCHMARK(MedianFromHost<float>)->Apply(SmallWindows)->Args({ 31, 1 });
BENCHMARK(MedianFromHost<std::uint16_t>)->Apply(SmallWindows)->Args({ 31, 1 });
BENCHMARK(MedianOnCpu<float>)->Apply(AllWindows);
BENCHMARK(MedianOfItk<float>)->Apply(AllWindows);
BENCHMARK(MedianOnCpu<std::uint16_t>)->Apply(AllWindows);
BENCHMARK(MedianOfItk<std::uint16_t>)->Apply(SmallWindows);
BENCHMARK(MedianOnCpu<std::uint8_t>)->Apply(AllWindows);
BENCHMARK(MedianOnCpu<double>)->Apply(AllWindows);
} // namespace cudamicroscopy::test
