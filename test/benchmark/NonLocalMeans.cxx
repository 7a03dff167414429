// SPDX-License-Identifier: Apache-2.0
// On the GPU the data is on the device. Sigma is given, except in the rows called Automatic.
#include "benchmark/Timing.h"
#include "core/Random.h"
#include "nlmeans/Denoise.h"

namespace cudamicroscopy::test
{
namespace
{
constexpr double Sigma = 25;

struct DenoisingJob
{
  Extent        size;
  std::uint64_t search; // 0 is the whole image
  std::uint64_t patch;
  double        patchSigma = 0;
  bool          automatic = false;
  bool          localNoise = false;
  std::uint64_t searchZ = search;
  std::uint64_t patchZ = patch;
};

void
TimeDenoising(benchmark::State & state, Executor & executor, Context & context, const DenoisingJob & job)
{
  nlmeans::Parameters parameters;
  if (!job.automatic)
  {
    parameters.sigma = Sigma;
    parameters.searchRadius = { job.search, job.search, job.searchZ };
    parameters.patchRadius = { job.patch, job.patch, job.patchZ };
    parameters.wholeImage = job.search == 0;
    parameters.patchSigma = job.patchSigma;
  }
  parameters.localNoise = job.localNoise;
  const nlmeans::Plan plan(parameters, job.size, { 1, 1, 1 });
  std::vector<float>  scene(job.size.Count());
  for (Index i = 0; i < job.size.Count(); ++i)
  {
    const Index square = i % job.size.x / 37 + i / job.size.x / 29;
    scene[i] = static_cast<float>(static_cast<double>(square % 5 * 60) + Sigma * Random(1, i).Normal());
  }
  const auto input = executor.Clone(DenseView(scene.data(), job.size));
  const auto output = executor.Allocate<float>(job.size);
  Time(state, executor, [&] { nlmeans::Denoise(context, plan, input, output, {}); });
  state.counters["pixels"] = { static_cast<double>(job.size.Count()), benchmark::Counter::kIsIterationInvariantRate };
}

void
NonLocalMeansCuda(benchmark::State & state, const DenoisingJob & job)
{
  OnGpu(state, [&](Executor & executor, Context & context) { TimeDenoising(state, executor, context, job); });
}

void
NonLocalMeansOneThread(benchmark::State & state, const DenoisingJob & job)
{
  Context context;
  context.backend = Backend::Cpu;
  context.threads = 1;
  cpu::Executor executor(1);
  TimeDenoising(state, executor, context, job);
}
} // namespace

#define DENOISING(function, name, ...)                                                                                 \
  BENCHMARK_CAPTURE(function, name, DenoisingJob{ __VA_ARGS__ })->UseRealTime()->Unit(benchmark::kMillisecond)

DENOISING(NonLocalMeansCuda, Plane4096Search21Patch7, { 4096, 4096 }, 10, 3);
DENOISING(NonLocalMeansCuda, Plane4096Search21Patch7Gaussian, { 4096, 4096 }, 10, 3, 2);
DENOISING(NonLocalMeansCuda, Plane4096Search15Patch5, { 4096, 4096 }, 7, 2);
DENOISING(NonLocalMeansCuda, Plane4096Search21Patch11, { 4096, 4096 }, 10, 5);
DENOISING(NonLocalMeansCuda, Plane4096Automatic, { 4096, 4096 }, 0, 0, 0, true);
DENOISING(NonLocalMeansCuda, Plane4096LocalNoise, { 4096, 4096 }, 0, 0, 0, true, true);
DENOISING(NonLocalMeansCuda, Volume256Search11Patch3, { 256, 256, 256 }, 5, 1);
DENOISING(NonLocalMeansCuda, Volume256Search11Patch5, { 256, 256, 256 }, 5, 2);
DENOISING(NonLocalMeansCuda, Volume256Anisotropic, { 256, 256, 256 }, 7, 2, 0, false, false, 2, 1);
DENOISING(NonLocalMeansCuda, Plane2048Automatic, { 2048, 2048 }, 0, 0, 0, true);
DENOISING(NonLocalMeansCuda, Volume256Automatic, { 256, 256, 256 }, 0, 0, 0, true);
DENOISING(NonLocalMeansCuda, Volume256LocalNoise, { 256, 256, 256 }, 0, 0, 0, true, true);
DENOISING(NonLocalMeansCuda, Plane512WholePatch7, { 512, 512 }, 0, 3);
DENOISING(NonLocalMeansOneThread, Plane512Search21Patch7, { 512, 512 }, 10, 3);
DENOISING(NonLocalMeansOneThread, Volume64Search11Patch3, { 64, 64, 64 }, 5, 1);
} // namespace cudamicroscopy::test
