// SPDX-License-Identifier: Apache-2.0
#include "fpm/simulation/Simulate.h"
#include "itk/Fpm.h"
#include "itkFrameGeometryBridge.h"

namespace itk::CudaMicroscopyBridge
{
namespace
{
cm::fpm::SimulationParameters
ParametersOf(const FpmSimulationSettings & settings)
{
  return { FourierPtychographySetupAccess::Plain(*settings.Setup),
           ToInt(settings.Upsampling),
           settings.Photons,
           settings.ReadNoise,
           settings.Background,
           settings.Seed };
}
} // namespace

unsigned int
DescribeFpmFrames(const FpmSimulationSettings & settings, const ImageBase<2> & object, ImageBase<3> & frames)
{
  FrameGeometry geometry = GeometryOf(object);
  const auto    parameters =
    Guarded([&] { return cm::fpm::ResolveSimulation(ParametersOf(settings), ExtentOf(geometry.Region)); });
  const cm::Extent size = cm::fpm::SimulatedSize(parameters, ExtentOf(geometry.Region));
  const double     pixelMm = parameters.setup.SamplePixelUm() / 1000;
  Point<double, 2> first;
  object.TransformIndexToPhysicalPoint(object.GetLargestPossibleRegion().GetIndex(), first);
  geometry.Region = ImageRegion<3>(MakeSize(size.x, size.y, size.z));
  geometry.Spacing = MakeVector(pixelMm, pixelMm, 1.0);
  geometry.Origin = MakePoint(first[0], first[1], 0.0);
  SetGeometry(geometry, frames);
  return parameters.upsampling;
}

void
SimulateFpm(Context & context, const FpmSimulationSettings & settings, const Pixels & object, const Pixels & frames)
{
  cm::fpm::Simulate(context, ParametersOf(settings), InputView(object).As<cm::ComplexFloat>(), OutputView(frames));
}
} // namespace itk::CudaMicroscopyBridge
