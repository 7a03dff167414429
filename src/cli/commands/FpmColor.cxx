// SPDX-License-Identifier: Apache-2.0
#include "cli/ComplexFiles.h"
#include "cli/io/ItkImage.h"
#include "itkFourierPtychographyColorImageFilter.h"

namespace cudamicroscopy::cli
{
namespace
{
void
Run(Job & job)
{
  using Field = itk::Image<std::complex<float>, 2>;
  const auto filter = job.NewFilter<itk::FourierPtychographyColorImageFilter<Field>>();
  filter->SetAlign(job.arguments.Switch("align"));
  unsigned int channel = 0;
  for (const char * name : { "red", "green", "blue" })
  {
    filter->SetInput(channel++,
                     ToImage<Field>(ToComplex(job.ReadInput(name), Component::FLOAT, job.arguments.Text(name))));
  }
  filter->UpdateOutputInformation();
  const Header header = HeaderOf(*filter->GetOutput());
  job.CheckOutput("output", header);
  job.Timed("compute", [&] { filter->Update(); });
  job.WriteOutput("output", ToRaster(*filter->GetOutput()));

  job.report["size"] = header.size;
  for (const auto & shift : filter->GetShifts())
  {
    job.report["shifts_mm"].push_back({ shift[0], shift[1] });
  }
  job.Say("Joined " + header.DescribeSize() + " samples.");
}

const Registration registration(
  { "fpm-color",
    "Join red, green and blue reconstructions into a colour picture",
    { Parameter("red", Kind::InputImage, "The --field or --amplitude that fpm wrote for red light").Positional(),
      Parameter("green", Kind::InputImage, "The same for green").Positional(),
      Parameter("blue", Kind::InputImage, "The same for blue").Positional(),
      Parameter("output", Kind::OutputImage, "Where to write the 8-bit RGB picture").Positional(),
      Parameter("align", Kind::Switch, "Shift and scale red and blue onto green (the default)").Default("true") },
    Run });
} // namespace
} // namespace cudamicroscopy::cli
