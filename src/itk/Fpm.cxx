// SPDX-License-Identifier: Apache-2.0
#include "itk/Fpm.h"
#include "cpu/Executor.h"
#include "cpu/Parallel.h"
#include "fpm/Reconstruct.h"
#include "fpm/calibration/Alignment.h"
#include "fpm/frames/BrightField.h"
#include "itkFrameGeometryBridge.h"

namespace itk::CudaMicroscopyBridge
{
namespace
{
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

FpmSurvey
Conclude(const cm::fpm::Plan & plan, const cm::fpm::Survey & survey)
{
  const auto & setup = plan.parameters.setup;
  cm::fpm::RequireLitFrames(setup, plan.frames, survey);
  return { cm::fpm::Backgrounds(setup, plan.frames, survey), cm::fpm::BrightFieldWarning(setup, plan.frames, survey) };
}
} // namespace

ImageRegion<3>
Upsampled(const ImageRegion<3> & pixels, cm::Index u)
{
  return { MakeIndex(pixels.GetIndex(0) * u, pixels.GetIndex(1) * u, 0),
           MakeSize(pixels.GetSize(0) * u, pixels.GetSize(1) * u, 1) };
}

cm::fpm::Region
SamplesOf(const cm::fpm::Plan & plan, const ImageRegion<3> & frames, const ImageRegion<3> & output)
{
  const cm::Offset at = OffsetOf(output, Upsampled(frames, plan.parameters.upsampling));
  const cm::Extent size = ExtentOf(output);
  return { { at.x, at.x + size.x }, { at.y, at.y + size.y } };
}

cm::fpm::Plan
PlanOf(const FpmSettings & settings, const ImageRegion<3> & whole, const std::vector<double> & backgrounds)
{
  const cm::fpm::Setup & setup = FourierPtychographySetupAccess::Plain(*settings.Setup);
  return { { settings.NegateDirections ? cm::fpm::Negated(setup) : setup,
             static_cast<cm::fpm::Solver>(settings.Solver),
             ToInt(settings.Upsampling),
             settings.TileSize,
             settings.TileOverlap,
             ToInt(settings.Epochs),
             settings.Step,
             settings.BatchSize,
             settings.RecoverPupil,
             backgrounds,
             settings.RecoverGains,
             settings.RefineDirections,
             settings.MaskHotPixels,
             settings.MeasureFrames,
             OptionalView<float>(settings.DarkFrames),
             OptionalView<cm::ComplexFloat>(settings.StartingPupil) },
           ExtentOf(whole) };
}

cm::fpm::Region
RegionOf(const std::vector<unsigned int> & numbers, cm::Extent frames)
{
  if (numbers.empty())
  {
    return { { 0, frames.x }, { 0, frames.y } };
  }
  cm::Require(
    numbers.size() == 4, "The region has ", numbers.size(), " numbers; give its column, row, width and height.");
  const cm::fpm::Region region{ { numbers[0], cm::Index{ numbers[0] } + numbers[2] },
                                { numbers[1], cm::Index{ numbers[1] } + numbers[3] } };
  cm::Require(numbers[2] > 0 && numbers[3] > 0 && region.x.end <= frames.x && region.y.end <= frames.y,
              "The region is empty or reaches past the frames of ",
              frames.x,
              " x ",
              frames.y,
              " pixels; give its column, row, width and height in camera pixels.");
  return region;
}

ImageRegion<3>
RegionOf(cm::fpm::Region pixels, const ImageRegion<3> & whole)
{
  return { whole.GetIndex() + Offset<3>{ { pixels.x.begin, pixels.y.begin, 0 } },
           MakeSize(pixels.x.Count(), pixels.y.Count(), whole.GetSize(2)) };
}

unsigned int
DescribeFpmOutput(const FpmSettings & settings, const ImageBase<3> & frames, ImageBase<2> & output)
{
  const auto &  whole = frames.GetLargestPossibleRegion();
  const auto    plan = Guarded([&] { return PlanOf(settings, whole); });
  const int     u = plan.parameters.upsampling;
  const auto    region = Guarded([&] { return RegionOf(settings.Region, plan.frames); });
  FrameGeometry geometry = GeometryOf(frames);
  geometry.Region = Upsampled(RegionOf(region, whole), u);
  geometry.Spacing.Fill(plan.parameters.setup.SamplePixelUm() / 1000 / u);
  SetGeometry(geometry, output);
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
  if (!Widen(output.GetLargestPossibleRegion()).IsInside(wanted))
  {
    return whole; // the pipeline refuses the request next
  }
  return Guarded([&] {
    const auto plan = PlanOf(settings, whole);
    return RegionOf(cm::fpm::PixelsFor(plan, SamplesOf(plan, whole, wanted), sweep ? *sweep : cm::fpm::Sweep{}), whole);
  });
}

FpmSurvey
SurveyFpmFrames(const FpmSettings & settings, const ImageRegion<3> & whole, unsigned int threads, const Fetch & fetch)
{
  return Guarded([&] {
    const auto plan = PlanOf(settings, whole);
    const auto survey = cm::fpm::SurveyFrames(
      plan.parameters, plan.frames, std::min(threads, cm::cpu::DefaultThreads()), [&](cm::Index y) {
        const auto row = RegionOf({ { 0, plan.frames.x }, { y, y + 1 } }, whole);
        return HostView(fetch(row), row);
      });
    return Conclude(plan, survey);
  });
}

FpmSurvey
SurveyFpmFrames(const Context & context, const FpmSettings & settings, const Pixels & frames)
{
  const auto plan = PlanOf(settings, frames.Whole);
  return Conclude(plan, cm::fpm::SurveyFrames(plan.parameters, NearestView(frames, frames.Whole), context));
}

FpmFindings
ReconstructFpm(Context &                   context,
               const FpmSettings &         settings,
               const std::vector<double> & backgrounds,
               const Pixels &              frames,
               const Pixels &              output,
               FpmSweep &                  sweep)
{
  sweep = sweep ? sweep : std::make_shared<cm::fpm::Sweep>();
  const auto       plan = PlanOf(settings, frames.Whole, backgrounds);
  const cm::Offset corner = OffsetOf(frames.Requested, frames.Whole);
  const auto       samples = SamplesOf(plan, frames.Whole, output.Requested);
  const auto       found = cm::fpm::Reconstruct(context,
                                          plan,
                                          { InputView(frames), corner.x, corner.y },
                                          { samples.x.begin, samples.y.begin },
                                          OutputView(output).As<cm::ComplexFloat>(),
                                          *sweep);
  FpmFindings      findings{ FpmPupils::New(), found.residuals,    found.frameResiduals,
                        found.frameGains, found.frameWeights, ToPoints(found.directionChanges) };
  StorePupils(plan, found, context.threads, *findings.Pupils);
  return findings;
}

} // namespace itk::CudaMicroscopyBridge
