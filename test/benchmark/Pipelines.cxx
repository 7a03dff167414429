// SPDX-License-Identifier: Apache-2.0
// Whole ITK pipelines, from ordinary host memory to a reused host buffer.
#include "benchmark/Timing.h"
#include "itkCudaFFTShiftImageFilter.h"
#include "itkFourierShiftImageFilter.h"
#include "itkOffAxisDemodulationImageFilter.h"
#include "itkWavePropagationImageFilter.h"
#include "support/Images.h"

#include "itksys/SystemInformation.hxx"

namespace cudamicroscopy::test
{
namespace
{
using Picture = itk::Image<float, 2>;
constexpr auto Cuda = itk::CudaMicroscopyEnums::Backend::CUDA;

/** Three shifts of 2048 x 2048 floats, a thousand times. Also shows what those runs add to the memory in use. */
void
ShiftChain(benchmark::State & state)
{
  OnGpu(state, [&](Executor & executor, Context &) {
    const auto first = itk::CudaFFTShiftImageFilter<Picture>::New();
    const auto second = itk::FourierShiftImageFilter<Picture>::New();
    const auto third = itk::CudaFFTShiftImageFilter<Picture>::New();
    first->SetInput(RandomImage<Picture>({ { 2048, 2048 } }, 1));
    second->SetInput(first->GetOutput());
    third->SetInput(second->GetOutput());
    second->SetShift({ 0.5, 0.25 });
    first->SetBackend(Cuda);
    second->SetBackend(Cuda);
    third->SetBackend(Cuda);
    first->SetReleaseDataFlag(state.range(0) != 0);
    second->SetReleaseDataFlag(state.range(0) != 0);
    const auto run = [&] {
      first->Modified();
      third->Update();
    };
    for (int i = 0; i < 20; ++i)
    {
      run();
    }
    itksys::SystemInformation system;
    const auto                hostKilobytes = system.GetProcMemoryUsed();
    const Index               freeBytes = executor.AvailableBytes();
    Time(state, executor, run);
    state.counters["host_growth_MB"] = static_cast<double>(system.GetProcMemoryUsed() - hostKilobytes) / 1e3;
    state.counters["device_growth_MB"] = static_cast<double>(freeBytes - executor.AvailableBytes()) / 1e6;
  });
}
/** Demodulates and refocuses 2048 x 2048 bytes into a complex field, one frame an update. */
void
HologramSeries(benchmark::State & state)
{
  OnGpu(state, [&](Executor & executor, Context &) {
    using Frame = itk::Image<std::uint8_t, 2>;
    const auto frame = MakeImage<Frame>(
      { { 2048, 2048 } }, [](const auto & at) { return 128 + 100 * std::cos(2 * Pi * (0.23 * at[0] + 0.19 * at[1])); });
    const auto demodulate = itk::OffAxisDemodulationImageFilter<Frame>::New();
    const auto refocus = itk::WavePropagationImageFilter<itk::Image<std::complex<float>, 2>>::New();
    demodulate->SetInput(frame);
    demodulate->SetCarrier({ 0.23, 0.19 });
    demodulate->SetBackend(Cuda);
    demodulate->ReleaseDataFlagOn();
    refocus->SetInput(demodulate->GetOutput());
    refocus->SetWavelength(0.15);
    refocus->SetDistance(500);
    refocus->SetBackend(Cuda);
    Time(state, executor, [&] {
      frame->Modified();
      refocus->Update();
    });
    state.counters["frames"] = { 1, benchmark::Counter::kIsIterationInvariantRate };
  });
}
} // namespace

BENCHMARK(HologramSeries)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(ShiftChain)
  ->ArgName("release")
  ->Arg(0)
  ->Arg(1)
  ->Iterations(1000)
  ->UseRealTime()
  ->Unit(benchmark::kMillisecond);
} // namespace cudamicroscopy::test
