// SPDX-License-Identifier: Apache-2.0
#include "cli/FpmRecording.h"

namespace cudamicroscopy::cli
{
Parameters
FpmRecordingParameters()
{
  return { Parameter("frames", Kind::InputImage, "A multi-page TIFF, any 3-D image, or a folder of numbered images")
             .Positional(),
           Parameter("setup", Kind::InputFile, "The microscope, as a setup.json"),
           Parameter("channel", Kind::Choice, "Which channel of colour frames to use")
             .Choices({ "red", "green", "blue" })
             .Default("") };
}

FpmRecording
OpenFpmRecording(Job &                              job,
                 const std::string &                framesPath,
                 const std::optional<std::string> & setupPath,
                 std::optional<unsigned int>        channel)
{
  RequireUsage(setupPath.has_value(), "--setup is missing; see --help.");
  const auto setup = itk::FourierPtychographySetup::New();
  setup->Read(*setupPath);
  return { job.Timed("read", [&] { return Stack(framesPath, channel); }), setup };
}

FpmRecording
OpenFpmRecording(Job & job)
{
  const Arguments & arguments = job.arguments;
  return OpenFpmRecording(job,
                          arguments.Text("frames"),
                          arguments.Has("setup") ? std::optional(arguments.Text("setup")) : std::nullopt,
                          arguments.Has("channel") ? std::optional(arguments.Unsigned("channel")) : std::nullopt);
}
} // namespace cudamicroscopy::cli
