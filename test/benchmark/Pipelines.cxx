// SPDX-License-Identifier: Apache-2.0
// Whole ITK pipelines, from ordinary host memory to a reused host buffer.
#include "benchmark/Timing.h"
#include "itkCudaFFTShiftImageFilter.h"
#include "itkCudaMedianImageFilter.h"
#include "itkNonLocalMeansImageFilter.h"
#include "itkOffAxisDemodulationImageFilter.h"
#include "itkWavePropagationImageFilter.h"
#include "support/Images.h"

#include "itksys/SystemInformation.hxx"

namespace cudamicroscopy::test
{
namespace
{
using Picture = itk::Image<float, 2>;
using Backend = itk::CudaMicroscopyEnums::Backend;

/** Times updates of a pipeline after a change to its input, and shows what they add to the memory in use. */
void
TimeUpdates(benchmark::State & state, Executor & executor, itk::DataObject & input, itk::ProcessObject & last)
{
  const auto run = [&] {
    input.Modified();
    last.Update();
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
  state.counters["frames"] = { 1, benchmark::Counter::kIsIterationInvariantRate };
}

/** A median, non-local means and an FFT shift of 2048 x 2048 floats. */
void
DenoisingChain(benchmark::State & state, Backend backend, bool release)
{
  OnGpu(state, [&](Executor & executor, Context &) {
    const auto input = RandomImage<Picture>({ { 2048, 2048 } }, 1, 0, 100);
    const auto median = itk::CudaMedianImageFilter<Picture>::New();
    const auto denoise = itk::NonLocalMeansImageFilter<Picture>::New();
    const auto shift = itk::CudaFFTShiftImageFilter<Picture>::New();
    median->SetInput(input);
    denoise->SetInput(median->GetOutput());
    shift->SetInput(denoise->GetOutput());
    median->SetRadius(2);
    denoise->SetSigma(10);
    median->SetBackend(backend);
    denoise->SetBackend(backend);
    shift->SetBackend(backend);
    median->SetReleaseDataFlag(release);
    denoise->SetReleaseDataFlag(release);
    TimeUpdates(state, executor, *input, *shift);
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
    demodulate->SetBackend(Backend::CUDA);
    demodulate->ReleaseDataFlagOn();
    refocus->SetInput(demodulate->GetOutput());
    refocus->SetWavelength(0.15);
    refocus->SetDistance(500);
    refocus->SetBackend(Backend::CUDA);
    TimeUpdates(state, executor, *frame, *refocus);
  });
}

const auto ThousandRuns = [](auto * runs) { runs->Iterations(1000)->UseRealTime()->Unit(benchmark::kMillisecond); };
} // namespace

BENCHMARK(HologramSeries)->Apply(ThousandRuns);
BENCHMARK_CAPTURE(DenoisingChain, Kept, Backend::CUDA, false)->Apply(ThousandRuns);
BENCHMARK_CAPTURE(DenoisingChain, Released, Backend::CUDA, true)->Apply(ThousandRuns);
BENCHMARK_CAPTURE(DenoisingChain, ReleasedAuto, Backend::Auto, true)->Apply(ThousandRuns);
} // namespace cudamicroscopy::test
