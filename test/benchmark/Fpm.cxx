// SPDX-License-Identifier: Apache-2.0
// Run by fpm_benchmark.py, which makes the recording in CUDA_MICROSCOPY_FPM_CASE and scores the results left there.
#include "itk/Fpm.h"
#include "benchmark/Timing.h"
#include "fpm/Reconstruct.h"
#include "fpm/field/AberrationSearch.h"
#include "fpm/frames/Survey.h"
#include "io/ImageFile.h"
#include "io/ItkImage.h"
#include "itkFourierPtychographyCalibrator.h"
#include "itkFourierPtychographyImageFilter.h"

#include <fstream>

namespace cudamicroscopy::test
{
namespace
{
using Frames = itk::Image<std::uint16_t, 3>;
constexpr int Upsampling = 8;

struct Case
{
  explicit Case(const std::string & path)
    : folder(path)
    , frames(io::ToImage<Frames>(io::ReadRaster(path + "/frames.tif")))
  {
    setup->Read(path + "/setup.json");
    parameters.setup = itk::FourierPtychographySetupAccess::Plain(*setup);
    parameters.upsampling = Upsampling;
    const auto whole = frames->GetLargestPossibleRegion().GetSize();
    size = { static_cast<Index>(whole[0]), static_cast<Index>(whole[1]), static_cast<Index>(whole[2]) };
  }

  /** Null, with the benchmark skipped, if there is no recording. */
  static const Case *
  Find(benchmark::State & state)
  {
    const char * path = std::getenv("CUDA_MICROSCOPY_FPM_CASE");
    if (path == nullptr)
    {
      state.SkipWithMessage("run fpm_benchmark.py for this");
      return nullptr;
    }
    static const Case loaded(path);
    return &loaded;
  }

  void
  Leave(benchmark::State & state, const void * field) const
  {
    static int        count = 0;
    const std::string name = Concatenate("result-", count++, ".raw");
    std::ofstream(folder + "/" + name, std::ios::binary)
      .write(static_cast<const char *>(field), size.x * size.y * Square(Upsampling) * Index{ sizeof(ComplexFloat) });
    state.SetLabel(name);
  }

  std::string                            folder;
  Frames::Pointer                        frames;
  itk::FourierPtychographySetup::Pointer setup = itk::FourierPtychographySetup::New();
  fpm::Parameters                        parameters;
  Extent                                 size;
};

/** From frames on the device to the image on the device, with the estimates of the backgrounds and the aberrations. */
void
FpmSolve(benchmark::State & state, void (*configure)(fpm::Parameters &))
{
  if (const Case * recording = Case::Find(state))
  {
    OnGpu(state, [&](Executor & executor, Context & context) {
      const auto frames = executor.Clone(DenseView(recording->frames->GetBufferPointer(), recording->size));
      const auto output = executor.Allocate<ComplexFloat>({ frames.size.x * Upsampling, frames.size.y * Upsampling });
      fpm::Parameters parameters = recording->parameters;
      configure(parameters);
      Time(state, executor, [&] {
        fpm::Parameters estimated = parameters;
        if (const fpm::Plan plan(parameters, frames.size); plan.LacksAberrations())
        {
          estimated.aberrations = fpm::SearchAberrations(context, plan, [&](fpm::Region pixels) {
                                    return frames.Crop({ pixels.x.begin, pixels.y.begin },
                                                       { pixels.x.Count(), pixels.y.Count(), frames.size.z });
                                  }).aberrations;
        }
        estimated.backgrounds =
          fpm::Backgrounds(parameters.setup, frames.size, fpm::SurveyFrames(parameters, frames, context));
        fpm::Reconstruct(context, fpm::Plan(estimated, frames.size), { frames }, {}, output);
      });
      recording->Leave(state, executor.ToVector(output).data());
    });
  }
}

/** Update() of a new filter, from frames in host memory to a newly allocated image in host memory. */
void
FpmUpdate(benchmark::State & state, itk::CudaMicroscopyEnums::Backend backend, double deviceMemoryLimit)
{
  const bool   onGpu = backend == itk::CudaMicroscopyEnums::Backend::CUDA;
  const Case * recording = Case::Find(state);
  if (recording == nullptr || (onGpu && !cuda::WhyUnusable(0, true).empty()))
  {
    state.SkipWithMessage("needs a recording and its back end");
    return;
  }
  const auto update = [&] {
    auto filter = itk::FourierPtychographyImageFilter<Frames>::New();
    filter->SetInput(recording->frames);
    filter->SetSetup(recording->setup);
    filter->SetUpsampling(Upsampling);
    filter->SetBackend(backend);
    filter->SetDeviceMemoryLimit(static_cast<itk::SizeValueType>(deviceMemoryLimit));
    filter->Update();
    return filter;
  };
  std::vector done{ update() };
  for ([[maybe_unused]] const auto iteration : state)
  {
    done.push_back(update());
  }
  recording->Leave(state, done.back()->GetOutput()->GetBufferPointer());

  const fpm::Plan plan(recording->parameters, recording->size);
  state.counters["updates"] =
    static_cast<double>(plan.columns.Count() * plan.rows.Count() * plan.parameters.epochs * plan.frames.z);
  state.counters["threads_used"] = cpu::DefaultThreads();
}

/** From frames in host memory. */
void
FpmCalibrate(benchmark::State & state, itk::CudaMicroscopyEnums::Backend backend)
{
  const Case * recording = Case::Find(state);
  if (recording == nullptr || !cuda::WhyUnusable(0, true).empty())
  {
    state.SkipWithMessage("needs a recording and a GPU");
    return;
  }
  const auto calibrator = itk::FourierPtychographyCalibrator<Frames>::New();
  calibrator->SetInput(recording->frames);
  calibrator->SetSetup(recording->setup);
  calibrator->SetBackend(backend);
  calibrator->Update();
  for ([[maybe_unused]] const auto iteration : state)
  {
    calibrator->Modified();
    calibrator->Update();
  }
}

void
Sequential(fpm::Parameters & parameters)
{
  parameters.solver = fpm::Solver::Sequential;
}

void
SequentialWithGains(fpm::Parameters & parameters)
{
  Sequential(parameters);
  parameters.recoverGains = true;
}

void
SequentialWithDirections(fpm::Parameters & parameters)
{
  Sequential(parameters);
  parameters.refineDirections = true;
}

void
Default(fpm::Parameters & /*parameters*/)
{}

void
TwentyEpochs(fpm::Parameters & parameters)
{
  parameters.epochs = 20;
}

void
SmallTiles(fpm::Parameters & parameters)
{
  parameters.tileSize = 64;
}

void
ThroughCuFft(fpm::Parameters & parameters)
{
  parameters.fuse = false;
}

void
WholeFieldFeatures(fpm::Parameters & parameters)
{
  parameters.solver = fpm::Solver::FeatureDomain;
  parameters.tileSize = 0;
}
} // namespace

#define FPM_BENCHMARK(function, name, runs, ...)                                                                       \
  BENCHMARK_CAPTURE(function, name, __VA_ARGS__)->Iterations(runs)->UseRealTime()->Unit(benchmark::kSecond)
FPM_BENCHMARK(FpmSolve, Gpu, 3, Default);
FPM_BENCHMARK(FpmSolve, GpuSequential, 3, Sequential);
FPM_BENCHMARK(FpmSolve, GpuGains, 2, SequentialWithGains);
FPM_BENCHMARK(FpmSolve, GpuDirections, 2, SequentialWithDirections);
FPM_BENCHMARK(FpmSolve, GpuTwentyEpochs, 2, TwentyEpochs);
FPM_BENCHMARK(FpmSolve, GpuTiles64, 2, SmallTiles);
FPM_BENCHMARK(FpmSolve, GpuNotFused, 1, ThroughCuFft);
FPM_BENCHMARK(FpmSolve, GpuFeatureDomain, 1, WholeFieldFeatures);
FPM_BENCHMARK(FpmUpdate, Gpu, 3, itk::CudaMicroscopyEnums::Backend::CUDA, 0);
FPM_BENCHMARK(FpmUpdate, GpuWithin4GB, 3, itk::CudaMicroscopyEnums::Backend::CUDA, 4e9);
FPM_BENCHMARK(FpmCalibrate, Gpu, 2, itk::CudaMicroscopyEnums::Backend::CUDA);
FPM_BENCHMARK(FpmUpdate, Cpu, 1, itk::CudaMicroscopyEnums::Backend::CPU, 0);
} // namespace cudamicroscopy::test
