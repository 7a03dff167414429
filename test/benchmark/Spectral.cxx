// SPDX-License-Identifier: Apache-2.0
#include "benchmark/Timing.h"
#include "spectral/Cube.h"
#include "spectral/FourierShift.h"
#include "spectral/Roll.h"

#include <algorithm>
#include <random>

namespace cudamicroscopy::test
{
namespace
{
std::vector<float>
Noise(Index count)
{
  std::vector<float> values(count);
  cpu::ParallelRuns(cpu::DefaultThreads(), count, 1 << 20, [&](Index begin, Index end) {
    std::minstd_rand random(begin + 1);
    std::generate(values.begin() + begin, values.begin() + end, [&] { return static_cast<float>(random() % 4096); });
  });
  return values;
}

/** Complex float on the device; the plain copy is the ceiling. Bytes are those read plus those written. */
void
FftShift(benchmark::State & state, bool onlyCopy)
{
  OnGpu(state, [&](Executor & executor, Context & context) {
    const Extent  size{ state.range(0), state.range(0) };
    const auto    pixels = Noise(2 * size.Count());
    const auto    input = executor.Clone(DenseView(reinterpret_cast<const ComplexFloat *>(pixels.data()), size));
    const auto    output = executor.Allocate<ComplexFloat>(size);
    constexpr int repeats = 10;
    Time(state, executor, [&] {
      for (int i = 0; i < repeats; ++i)
      {
        onlyCopy ? executor.Copy(input, output)
                 : spectral::FftShift(context, { true, true, true }, false, input, output);
      }
    });
    state.counters["bytes"] = { 2.0 * repeats * static_cast<double>(AnyView(output).Bytes()),
                                benchmark::Counter::kIsIterationInvariantRate };
  });
}

enum class CubeJob
{
  Shift,
  Continuum,
  Deconvolve
};

/** From and to ordinary host memory, with the filters' default settings. */
void
SpectralCube(benchmark::State & state, CubeJob job, Backend backend)
{
  Context context;
  context.backend = backend;
  const auto measure = [&] {
    const Extent             size{ 512, 512, state.range(0) };
    const auto               input = Noise(size.Count());
    std::vector<float>       output(size.Count());
    const spectral::Cube     cube{ DenseView(input.data(), size), {}, DenseView(output.data(), size) };
    spectral::CubeParameters parameters;
    parameters.fit.clipPasses = job == CubeJob::Deconvolve ? 6 : 0;
    for (Index z = 0; z < size.z; ++z)
    {
      parameters.wavelengths.push_back(1.45 + static_cast<double>(z) / static_cast<double>(size.z - 1));
    }
    cpu::Executor host;
    Time(state, host, [&] {
      if (job == CubeJob::Shift)
      {
        spectral::FourierShift(context, { { 0.3, -1.6 }, {} }, cube.input, cube.output);
        return;
      }
      benchmark::DoNotOptimize(job == CubeJob::Continuum ? spectral::SubtractContinuum(context, parameters, cube)
                                                         : spectral::Deconvolve(context, parameters, {}, cube));
    });
  };
  backend == Backend::Cpu ? measure() : OnGpu(state, [&](Executor &, Context &) { measure(); });
}

template <int VSlices>
void
Slices(benchmark::Benchmark * cases)
{
  cases->Arg(VSlices)->UseRealTime()->Unit(benchmark::kMillisecond);
}
} // namespace

BENCHMARK_CAPTURE(FftShift, Cuda, false)->Arg(8192)->Arg(8191)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(FftShift, Copy, true)->Arg(8192)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(SpectralCube, ShiftCuda, CubeJob::Shift, Backend::Cuda)->Apply(Slices<1000>);
BENCHMARK_CAPTURE(SpectralCube, ContinuumCuda, CubeJob::Continuum, Backend::Cuda)->Apply(Slices<1000>);
BENCHMARK_CAPTURE(SpectralCube, DeconvolveCuda, CubeJob::Deconvolve, Backend::Cuda)->Apply(Slices<1000>);
BENCHMARK_CAPTURE(SpectralCube, ShiftCpu, CubeJob::Shift, Backend::Cpu)->Apply(Slices<100>);
BENCHMARK_CAPTURE(SpectralCube, ContinuumCpu, CubeJob::Continuum, Backend::Cpu)->Apply(Slices<100>);
BENCHMARK_CAPTURE(SpectralCube, DeconvolveCpu, CubeJob::Deconvolve, Backend::Cpu)->Apply(Slices<100>);
} // namespace cudamicroscopy::test
