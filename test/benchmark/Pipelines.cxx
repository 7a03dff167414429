// SPDX-License-Identifier: Apache-2.0
// Whole ITK pipelines, from ordinary host memory to a reused host buffer.
#include "benchmark/Timing.h"
#include "itkCudaFFTShiftImageFilter.h"
#include "itkFourierShiftImageFilter.h"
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
} // namespace

BENCHMARK(ShiftChain)
  ->ArgName("release")
  ->Arg(0)
  ->Arg(1)
  ->Iterations(1000)
  ->UseRealTime()
  ->Unit(benchmark::kMillisecond);
} // namespace cudamicroscopy::test
