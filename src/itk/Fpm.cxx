// SPDX-License-Identifier: Apache-2.0
#include "itk/Fpm.h"
#include "cpu/Executor.h"
#include "cpu/Parallel.h"
#include "fpm/Background.h"
#include "fpm/Reconstruct.h"
#include "fpm/Simulate.h"
#include "itk/Bridge.h"
#include "itkFourierPtychographyBridge.h"

namespace itk::CudaMicroscopyBridge
{
namespace
{
int
ToInt(unsigned int value)
{
  return static_cast<int>(std::min<unsigned int>(value, std::numeric_limits<int>::max()));
}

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

/** Gives an image the other's origin and direction in the plane. A stack tilted out of the plane gives no direction. */
template <unsigned int VFrom, unsigned int VTo>
void
CopyPlane(const ImageBase<VFrom> & from, ImageBase<VTo> & to, double spacing)
{
  const auto &       given = from.GetDirection();
  const bool         flat = std::abs(given(0, 0) * given(1, 1) - given(0, 1) * given(1, 0)) > 0.999;
  auto               direction = Matrix<double, VTo, VTo>::GetIdentity();
  Point<double, VTo> origin{};
  auto               spacings = MakeFilled<Vector<double, VTo>>(1);
  for (const unsigned int row : { 0, 1 })
  {
    origin[row] = from.GetOrigin()[row];
    spacings[row] = spacing;
    for (const unsigned int column : { 0, 1 })
    {
      direction(row, column) = flat ? given(row, column) : direction(row, column);
    }
  }
  to.SetOrigin(origin);
  to.SetSpacing(spacings);
  to.SetDirection(Matrix<double, VTo, VTo>(direction));
}

void
StorePupils(const cm::fpm::Plan & plan, const cm::fpm::Findings & findings, unsigned int threads, FpmPupils & pupils)
{
  const cm::Extent size = findings.pupilSize;
  const double     na = plan.parameters.setup.objectiveNa;
  const auto       spacing = MakeVector(na * plan.shape.inverseRadiusX, na * plan.shape.inverseRadiusY, 1.0);
  pupils.SetRegions(MakeSize(size.x, size.y, size.z));
  pupils.SetSpacing(spacing);
  pupils.SetOrigin(MakePoint((1 - size.x) / 2.0 * spacing[0], (1 - size.y) / 2.0 * spacing[1], 0.0));
  if (size.z > 0)
  {
    Allocate(pupils);
    cm::cpu::Executor(threads).Copy(cm::DenseView(findings.pupils.data(), size),
                                    OutputView(&pupils).As<cm::ComplexFloat>());
  }
}
} // namespace

cm::fpm::Plan
PlanOf(const FpmSettings & settings, const ImageRegion<3> & whole, const std::vector<double> & backgrounds)
{
  return { { FourierPtychographySetupAccess::Plain(*settings.Setup),
             static_cast<cm::fpm::Solver>(settings.Solver),
             ToInt(settings.Upsampling),
             settings.TileSize,
             settings.TileOverlap,
             ToInt(settings.Epochs),
             settings.Step,
             settings.BatchSize,
             settings.RecoverPupil,
             backgrounds },
           ExtentOf(whole) };
}

unsigned int
DescribeFpmOutput(const FpmSettings & settings, const ImageBase<3> & frames, ImageBase<2> & output)
{
  const auto & whole = frames.GetLargestPossibleRegion();
  const auto   plan = Guarded([&] { return PlanOf(settings, whole); });
  const int    u = plan.parameters.upsampling;
  output.SetLargestPossibleRegion(
    { MakeIndex(whole.GetIndex(0) * u, whole.GetIndex(1) * u), MakeSize(plan.frames.x * u, plan.frames.y * u) });
  CopyPlane(frames, output, plan.parameters.setup.SamplePixelUm() / 1000 / u);
  return u;
}

ImageRegion<3>
FpmInputRegion(const FpmSettings &  settings,
               const ImageBase<3> & frames,
               const ImageBase<2> & output,
               const FpmSweep &     sweep)
{
  const auto & whole = frames.GetLargestPossibleRegion();
  const auto   wanted = Widen(output.GetRequestedRegion());
  const auto   all = Widen(output.GetLargestPossibleRegion());
  if (!all.IsInside(wanted))
  {
    return whole;
  } // the pipeline refuses the request next
  const cm::Offset at = OffsetOf(wanted, all);
  const cm::Extent size = ExtentOf(wanted);
  const auto       pixels = Guarded([&] {
    return cm::fpm::PixelsFor(
      PlanOf(settings, whole), { { at.x, at.x + size.x }, { at.y, at.y + size.y } }, sweep ? *sweep : cm::fpm::Sweep{});
  });
  return { whole.GetIndex() + Offset<3>{ { pixels.x.begin, pixels.y.begin, 0 } },
           MakeSize(pixels.x.Count(), pixels.y.Count(), whole.GetSize(2)) };
}

std::vector<double>
EstimateFpmBackgrounds(const FourierPtychographySetup &                      setup,
                       const ImageRegion<3> &                                whole,
                       unsigned int                                          threads,
                       const std::function<Pixels(const ImageRegion<3> &)> & fetch)
{
  return Guarded([&] {
    return cm::fpm::EstimateBackgroundsByRows(FourierPtychographySetupAccess::Plain(setup),
                                              ExtentOf(whole),
                                              std::min(threads, cm::cpu::DefaultThreads()),
                                              [&](cm::Index y) {
                                                ImageRegion<3> row = whole;
                                                row.SetIndex(1, whole.GetIndex(1) + y);
                                                row.SetSize(1, 1);
                                                return InputView(fetch(row), row);
                                              });
  });
}

std::vector<double>
ReconstructFpm(Context &                   context,
               const FpmSettings &         settings,
               const std::vector<double> & backgrounds,
               const Pixels &              frames,
               const Pixels &              output,
               FpmPupils &                 pupils,
               FpmSweep &                  sweep)
{
  sweep = sweep ? sweep : std::make_shared<cm::fpm::Sweep>();
  const auto       plan = PlanOf(settings, frames.Whole, backgrounds);
  const cm::Offset corner = OffsetOf(frames.Buffered, frames.Whole);
  const auto       findings = cm::fpm::Reconstruct(context,
                                             plan,
                                             { NearestView(frames, frames.Buffered), corner.x, corner.y },
                                             OffsetOf(output.Requested, output.Whole),
                                             OutputView(output).As<cm::ComplexFloat>(),
                                             *sweep);
  StorePupils(plan, findings, context.threads, pupils);
  return findings.residuals;
}

unsigned int
DescribeFpmFrames(const FpmSimulationSettings & settings, const ImageBase<2> & object, ImageBase<3> & frames)
{
  const auto & whole = object.GetLargestPossibleRegion();
  const auto   parameters =
    Guarded([&] { return cm::fpm::ResolveSimulation(ParametersOf(settings), ExtentOf(Widen(whole))); });
  const cm::Extent size = cm::fpm::SimulatedSize(parameters, ExtentOf(Widen(whole)));
  frames.SetLargestPossibleRegion(ImageRegion<3>(MakeSize(size.x, size.y, size.z)));
  CopyPlane(object, frames, parameters.setup.SamplePixelUm() / 1000);
  Point<double, 2> first;
  object.TransformIndexToPhysicalPoint(whole.GetIndex(), first);
  frames.SetOrigin(MakePoint(first[0], first[1], 0.0));
  return parameters.upsampling;
}

void
SimulateFpm(Context & context, const FpmSimulationSettings & settings, const Pixels & object, const Pixels & frames)
{
  cm::fpm::Simulate(context, ParametersOf(settings), InputView(object).As<cm::ComplexFloat>(), OutputView(frames));
}
} // namespace itk::CudaMicroscopyBridge
