// SPDX-License-Identifier: Apache-2.0
#include "cpu/Loops.h"
#include "itk/Bridge.h"
#include "itk/Enums.h"
#include "itkNonLocalMeansBridge.h"
#include "nlmeans/Denoise.h"
#include "nlmeans/Noise.h"
#include "nlmeans/NoiseGrid.h"

namespace itk
{
std::ostream &
operator<<(std::ostream & out, NonLocalMeansEnums::Noise value)
{
  return CudaMicroscopyBridge::PrintEnum(out, value, "NonLocalMeansEnums::Noise", { "Gaussian", "Rician", "Poisson" });
}
} // namespace itk

namespace itk::CudaMicroscopyBridge
{
namespace
{
std::optional<double>
Given(double value)
{
  return std::isnan(value) ? std::nullopt : std::optional(value);
}

cm::nlmeans::Parameters::Radius
Given(const Size<3> & radius)
{
  cm::nlmeans::Parameters::Radius given;
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    if (radius[axis] != std::numeric_limits<SizeValueType>::max())
    {
      given[axis] = radius[axis];
    }
  }
  return given;
}

cm::nlmeans::Plan
PlanOf(const NonLocalMeansSettings & settings)
{
  cm::nlmeans::Parameters parameters;
  parameters.patchRadius = Given(settings.PatchRadius);
  parameters.searchRadius = Given(settings.SearchRadius);
  parameters.wholeImage = settings.WholeImage;
  parameters.patchSigma = settings.PatchSigma;
  parameters.presmoothing = Given(settings.Presmoothing);
  parameters.strength = Given(settings.Strength);
  parameters.noise = static_cast<cm::nlmeans::NoiseModel>(settings.Noise);
  parameters.sigma = Given(settings.Sigma);
  parameters.gain = Given(settings.Gain);
  parameters.offset = Given(settings.Offset);
  parameters.coils = settings.Coils;
  parameters.localNoise = settings.LocalNoise;
  parameters.localSigmas = settings.LocalSigmas;
  parameters.hasSigmaMap = settings.HasSigmaMap;
  return { parameters,
           ExtentOf(ImageRegion<3>(settings.ImageSize)),
           { settings.Spacing[0], settings.Spacing[1], settings.Spacing[2] } };
}

template <typename TTriple>
Size<3>
SizeFrom(const TTriple & triple)
{
  return {
    { static_cast<SizeValueType>(triple.x), static_cast<SizeValueType>(triple.y), static_cast<SizeValueType>(triple.z) }
  };
}

NonLocalMeansNoise
NoiseOf(const cm::nlmeans::Plan & plan, const std::function<cm::nlmeans::BlockSample(std::size_t most)> & sampleBlocks)
{
  auto noise = cm::nlmeans::FindNoise(plan, sampleBlocks);
  return { noise.sigma, noise.gain, noise.offset, plan.Strength(noise), noise.localSigmas, std::move(noise.doubt) };
}
} // namespace

NonLocalMeansRadii
PlanNonLocalMeans(const NonLocalMeansSettings & settings)
{
  const auto plan = Guarded([&] { return PlanOf(settings); });
  return { SizeFrom(plan.patchRadius), SizeFrom(plan.searchRadius), SizeFrom(plan.Halo()) };
}

NonLocalMeansNoise
FindNonLocalMeansNoise(const NonLocalMeansSettings & settings, const Index<3> & first, const Fetch & fetch)
{
  return Guarded([&] {
    const auto plan = PlanOf(settings);
    return NoiseOf(plan, [&](std::size_t most) {
      const auto fetchRegion = [&](cm::Offset start, cm::Extent size) {
        const ImageRegion<3> region(first + Offset<3>{ { start.x, start.y, start.z } }, SizeFrom(size));
        return HostView(fetch(region), region);
      };
      return cm::nlmeans::SampleBlocks(plan.imageSize, fetchRegion, most);
    });
  });
}

NonLocalMeansNoise
FindNonLocalMeansNoise(const Context & context, const NonLocalMeansSettings & settings, const Pixels & input)
{
  return NoiseOf(PlanOf(settings), [&](std::size_t most) {
    return cm::nlmeans::SampleBlocks(context, NearestView(input, input.Whole), most);
  });
}

void
NonLocalMeans(Context &                     context,
              const NonLocalMeansSettings & settings,
              const NonLocalMeansNoise &    noise,
              const Pixels &                input,
              const std::optional<Pixels> & mask,
              const std::optional<Pixels> & sigmaMap,
              const Pixels &                output)
{
  const auto plan = PlanOf(settings);
  cm::nlmeans::Denoise(context,
                       plan,
                       { noise.Sigma, noise.Gain, noise.Offset, noise.LocalSigmas },
                       NeighborhoodOf(input, output, SizeFrom(plan.Halo())),
                       mask ? NearestView(*mask, output.Requested).As<std::uint8_t>() : cm::View<const std::uint8_t>{},
                       { sigmaMap ? NearestView(*sigmaMap, output.Requested) : cm::AnyConstView{},
                         OffsetOf(output.Requested, output.Whole) });
}

void
InterpolateLocalSigmas(const std::vector<double> & sigmas, const Pixels & map)
{
  const auto                   pixels = cm::DenseView(static_cast<float *>(map.Buffer), ExtentOf(map.Whole));
  const cm::nlmeans::NoiseGrid grid(pixels.size);
  cm::cpu::Executor            executor(0);
  ForEach(executor, pixels.size, [&](cm::Index x, cm::Index y, cm::Index z) {
    pixels(x, y, z) = static_cast<float>(grid.At(sigmas.data(), { x, y, z }));
  });
}
} // namespace itk::CudaMicroscopyBridge
