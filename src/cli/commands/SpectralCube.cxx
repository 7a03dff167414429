// SPDX-License-Identifier: Apache-2.0
#include "cli/Job.h"
#include "cli/NumberFile.h"
#include "cli/io/Convert.h"
#include "cli/io/ItkImage.h"
#include "itkContinuumSubtractionImageFilter.h"
#include "itkSpectralDeconvolutionImageFilter.h"

namespace cudamicroscopy::cli
{
namespace
{
using Mask = itk::Image<unsigned char, 3>;

/** Through floats, since a conversion straight to bytes would turn 0.3 and -1 into 0. */
Mask::Pointer
ReadMask(const std::string & path)
{
  const Raster values = ToGrey(ReadRaster(path), Component::FLOAT, path);
  auto * const first = static_cast<float *>(values.pixels.get());
  std::transform(
    first, first + values.header.Pixels(), first, [](float value) { return std::abs(value) > 0 ? 1.F : 0.F; });
  return ToImage<Mask>(ExtractChannel(values, 0, Component::UCHAR));
}

template <typename T>
void
Subtract(Job & job, const Raster & file, bool deconvolve)
{
  using Cube = itk::Image<T, 3>;
  const Arguments & arguments = job.arguments;
  const auto        deconvolution = itk::SpectralDeconvolutionImageFilter<Cube>::New();
  const auto        subtraction = itk::ContinuumSubtractionImageFilter<Cube>::New();
  using Filter = itk::SpectralCubeImageFilter<Cube, Cube>;
  Filter &     filter = deconvolve ? static_cast<Filter &>(*deconvolution) : *subtraction;
  const Raster cube = ToGrey(file, ComponentOf<T>, arguments.Text("input"));
  job.Attach(filter);
  filter.SetInput(ToImage<Cube>(cube));
  filter.SetWavelengths(arguments.Has("wavelengths") ? arguments.Numbers("wavelengths")
                                                     : ReadNumbers(arguments.Text("wavelengths-file")));
  filter.SetDegree(arguments.Unsigned("degree"));
  filter.SetClipPasses(arguments.Unsigned("clip-passes"));
  filter.SetClipAbove(arguments.Number("clip-above"));
  filter.SetClipBelow(arguments.Number("clip-below"));
  if (arguments.Has("mask"))
  {
    filter.SetMask(job.Timed("read", [&] { return ReadMask(arguments.Text("mask")); }));
  }
  if (arguments.Has("center"))
  {
    deconvolution->SetCenter(arguments.Numbers("center"));
  }
  job.CheckOutput("output", cube.header);
  job.Timed("compute", [&] { filter.Update(); });
  job.WriteOutput("output", { cube.header, ToRaster(*filter.GetOutput()).pixels });
  job.report["unfitted_pixels"] = filter.GetUnfittedPixels();
  job.Say(Concatenate(filter.GetUnfittedPixels(), " spectra had too few valid samples, and were left as they are."));
  if (deconvolve)
  {
    const std::vector<double> center = deconvolution->GetCenterUsed();
    job.report["center_px"] = center;
    job.Say(Concatenate("The slices were scaled about pixel (", center[0], ", ", center[1], ")."));
  }
}

void
Run(Job & job, bool deconvolve)
{
  const Arguments & arguments = job.arguments;
  RequireUsage(arguments.Has("wavelengths") || arguments.Has("wavelengths-file"),
               "The wavelengths are missing; give one for each slice with --wavelengths or --wavelengths-file.");
  RequireUsage(!arguments.Has("wavelengths") || !arguments.Has("wavelengths-file"),
               "--wavelengths and --wavelengths-file exclude each other; give one.");
  const Raster file = job.Timed("read", [&] { return ReadRaster(arguments.Text("input")); });
  Require(!file.header.IsComplex(), "The cube is complex; give a real one, such as its intensity.");
  file.header.component == Component::DOUBLE ? Subtract<double>(job, file, deconvolve)
                                             : Subtract<float>(job, file, deconvolve);
}

Parameters
CubeParameters(const std::string & clipPasses)
{
  return { Parameter("input", Kind::InputImage, "A cube of x, y and wavelength").Positional(),
           Parameter("output", Kind::OutputImage, "Where to write the residuals, as floats").Positional(),
           Parameter("wavelengths", Kind::Length, "The wavelength of each slice, rising or falling")
             .Count(1, 1000000)
             .UsuallyIn("nm"),
           Parameter("wavelengths-file", Kind::InputFile, "The same as a text file of plain numbers, in any one unit"),
           Parameter("mask", Kind::InputImage, "A cube or one slice; samples where it is 0 stay out of the fit"),
           Parameter("degree", Kind::Integer, "The degree of the polynomial in wavelength").Within(0, 5).Default("2"),
           Parameter("clip-passes", Kind::Integer, "How often to fit again without outliers")
             .Within(0, 100)
             .Default(clipPasses),
           Parameter("clip-above", Kind::Number, "Standard deviations above the fit that make an outlier; 0 clips none")
             .Within(0, 1e6)
             .Default("2"),
           Parameter("clip-below", Kind::Number, "The same below the fit").Within(0, 1e6).Default("0") };
}

const Registration continuum({ "subtract-continuum",
                               "Subtract a polynomial in wavelength from each pixel of a cube",
                               CubeParameters("0"),
                               [](Job & job) { Run(job, false); } });

const Registration deconvolution(
  { "spectral-deconvolve",
    "Remove a star's speckles from an integral-field cube",
    CubeParameters("6") +
      Parameters{ Parameter("center",
                            Kind::Number,
                            "The star's x and y, in pixels from 0; by default half the size, rounded down")
                    .Count(2, 2) },
    [](Job & job) { Run(job, true); } });
} // namespace
} // namespace cudamicroscopy::cli
