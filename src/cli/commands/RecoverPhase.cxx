// SPDX-License-Identifier: Apache-2.0
// demodulate, phase-shifting and unwrap.
#include "cli/Masks.h"
#include "cli/holography/SeriesRun.h"
#include "itkOffAxisDemodulationImageFilter.h"
#include "itkPhaseShiftingDemodulationImageFilter.h"
#include "itkPhaseUnwrapImageFilter.h"

namespace cudamicroscopy::cli
{
namespace
{
using Enums = itk::HolographyEnums;
using Mask = itk::Image<std::uint8_t, 2>;

template <typename T>
void
Demodulate(Job & job, Holograms & holograms)
{
  RequireComplexOutput(job);
  const Arguments & arguments = job.arguments;
  const auto        filter = job.NewFilter<itk::OffAxisDemodulationImageFilter<RealSeries<T>>>();
  filter->SetSideband(arguments.Choice<Enums::Sideband>("sideband"));
  filter->SetFlatten(arguments.Choice<Enums::Flatten>("flatten"));
  if (arguments.Has("window-radius"))
  {
    filter->SetWindowRadius(arguments.Number("window-radius"));
  }
  if (arguments.Has("carrier"))
  {
    filter->SetCarrier(arguments.Numbers("carrier"));
  }
  SetBackground(job, holograms, *filter);
  FilterSeries(job, holograms, *filter, [&] { filter->SetCarrier(filter->GetCarrierUsed()); });
  const std::vector<double> carrier = filter->GetCarrierUsed();
  job.report["carrier_cycles_per_pixel"] = carrier;
  job.Say(Concatenate("Carrier at ", carrier[0], ",", carrier[1], " cycles a pixel."));
}

template <typename T>
void
DemodulateSteps(Job & job, Holograms & holograms)
{
  RequireComplexOutput(job);
  const auto filter = job.NewFilter<itk::PhaseShiftingDemodulationImageFilter<RealSeries<T>>>();
  filter->SetEqualizeBrightness(job.arguments.Switch("equalize-brightness"));
  std::size_t steps = holograms.Count();
  if (job.arguments.Has("steps-degrees"))
  {
    filter->SetStepsDegrees(job.arguments.Numbers("steps-degrees"));
    steps = filter->GetStepsDegrees().size();
  }
  SeriesOutput output = PlanOutput(job, holograms, *filter);
  ForEachBatch(0, holograms.Count(), steps, [&](std::size_t first, std::size_t count) {
    FilterFrames(job, holograms, first, count, *filter, output);
  });
}

template <typename T>
void
Unwrap(Job & job, Holograms & holograms)
{
  const auto filter = job.NewFilter<itk::PhaseUnwrapImageFilter<RealSeries<T>>>();
  filter->SetFlatten(job.arguments.Choice<Enums::Flatten>("flatten"));
  if (job.arguments.Has("mask"))
  {
    filter->SetMask(ToImage<Mask>(ReadMask(job)));
  }
  FilterSeries(job, holograms, *filter, [&] {
    // A copy, since the next batch overwrites the output.
    const Header      batch = HeaderOf(*filter->GetOutput());
    const Raster      last = Raster::Allocate(HeaderOf(*filter->GetOutput(), 2));
    const std::size_t count = last.header.Pixels();
    std::copy_n(
      filter->GetOutput()->GetBufferPointer() + batch.Pixels() - count, count, static_cast<T *>(last.pixels.get()));
    filter->SetPrevious(ToImage<itk::Image<T, 2>>(last));
  });
}

const Registration demodulate(
  { "demodulate",
    "Recover the complex field from a camera's off-axis hologram",
    Parameters{
      Parameter("input", Kind::InputImage, "The hologram: an image, a stack or a folder").Positional(),
      Parameter("background", Kind::InputImage, "A hologram with no object, whose field divides the result"),
      Parameter("carrier", Kind::Number, "The carrier along x and y in cycles a pixel; by default it is found")
        .Within(-0.5, 0.5)
        .Count(2, 2),
      Parameter("sideband", Kind::Choice, "The sign of the carrier to find along y; the other negates the phase")
        .Choices({ "negative", "positive" }),
      Parameter("window-radius",
                Kind::Number,
                "The radius of the spectrum to keep, over the carrier; by default a third")
        .Within(1e-3, 1),
      FlattenParameter() } +
      PixelSizeParameters() + ComplexOutputParameters(),
    OnHolograms(Holograms::Content::Intensity, false, Demodulate<float>, Demodulate<double>),
    { { "carrier_cycles_per_pixel", "The carrier along x and y", true } } });

const Registration phaseShifting(
  { "phase-shifting",
    "Recover the complex field from holograms with known steps of phase",
    Parameters{ Parameter("input", Kind::InputImage, "The holograms: a stack or a folder").Positional(),
                Parameter("steps-degrees",
                          Kind::Number,
                          "The reference's phase in each frame of a set; by default even steps over 360")
                  .Count(3, 1000),
                Parameter("equalize-brightness",
                          Kind::Switch,
                          "Scale the frames to one mean; needs several fringes across them") } +
      PixelSizeParameters() + ComplexOutputParameters(),
    OnHolograms(Holograms::Content::Intensity, false, DemodulateSteps<float>, DemodulateSteps<double>) });

const Registration unwrap(
  { "unwrap",
    "Remove the steps of 2 pi from a phase",
    Parameters{
      Parameter("input", Kind::InputImage, "A phase in radians or a complex field: an image, a stack or a folder")
        .Positional(),
      Parameter("output", Kind::OutputImage, "Where to write the unwrapped phase").Positional(),
      Parameter("mask", Kind::InputImage, "An image that is 0 at the pixels to ignore"),
      FlattenParameter() } +
      PixelSizeParameters(),
    OnHolograms(Holograms::Content::Phase, false, Unwrap<float>, Unwrap<double>) });
} // namespace
} // namespace cudamicroscopy::cli
