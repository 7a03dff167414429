// SPDX-License-Identifier: Apache-2.0
#include "cli/FpmPieces.h"
#include "cli/FpmRecording.h"
#include "cli/StackSource.h"
#include "itkFourierPtychographyImageFilter.h"

#include <numeric>

namespace cudamicroscopy::cli
{
namespace
{
/** Joins the pupils of the pieces. */
void
WritePupils(Job & job, const std::vector<Raster> & pieces)
{
  Header header = pieces.front().header;
  header.size[2] =
    std::accumulate(pieces.begin(), pieces.end(), std::size_t{ 0 }, [](std::size_t sum, const Raster & piece) {
      return sum + piece.header.Planes();
    });
  const Raster all = Raster::Allocate(header);
  auto *       next = static_cast<std::byte *>(all.pixels.get());
  for (const Raster & piece : pieces)
  {
    next =
      std::copy_n(static_cast<const std::byte *>(piece.pixels.get()), piece.header.Rows() * header.RowBytes(), next);
  }
  job.WriteOutput("pupils", all);
}

template <typename TPixel>
void
Reconstruct(Job & job, const itk::FourierPtychographySetup & setup, const Stack & stack)
{
  const Arguments & arguments = job.arguments;
  const auto        source = StackSource<TPixel>::New(job, stack);
  const auto        filter = itk::FourierPtychographyImageFilter<itk::Image<TPixel, 3>>::New();
  job.Attach(*filter);
  filter->SetInput(source->GetOutput());
  filter->SetSetup(&setup);
  filter->SetSolver(arguments.Choice<itk::FourierPtychographyEnums::Solver>("solver"));
  filter->SetUpsampling(arguments.Unsigned("upsampling"));
  filter->SetTileSize(arguments.Unsigned("tile-size"));
  filter->SetTileOverlap(arguments.Unsigned("tile-overlap"));
  filter->SetEpochs(arguments.Unsigned("epochs"));
  filter->SetStep(arguments.Number("step"));
  filter->SetBatchSize(arguments.Unsigned("batch-size"));
  filter->SetRecoverPupil(arguments.Switch("recover-pupil"));
  filter->SetRemoveBackground(arguments.Switch("remove-background"));
  filter->UpdateOutputInformation();

  const Header   header = HeaderOf(*filter->GetOutput());
  ComplexOutputs outputs(job, header);
  if (arguments.Has("pupils"))
  {
    Header pupils = header;
    pupils.Reset({ 2, 2, 2 });
    job.CheckOutput("pupils", pupils);
  }
  const std::size_t   height = header.Size(1);
  const std::size_t   rowsPerPiece = FpmRowsPerPiece(job,
                                                   { &setup,
                                                       filter->GetSolver(),
                                                       filter->GetUpsampling(),
                                                       filter->GetTileSize(),
                                                       filter->GetTileOverlap(),
                                                       filter->GetEpochs(),
                                                       filter->GetStep(),
                                                       filter->GetBatchSize(),
                                                       filter->GetRecoverPupil() },
                                                   stack,
                                                   ComponentOf<TPixel>,
                                                   outputs);
  std::vector<Raster> pupils;
  for (std::size_t top = 0; top < height; top += rowsPerPiece)
  {
    const std::size_t rows = std::min(rowsPerPiece, height - top);
    job.SetProgressRange(static_cast<double>(top) / height, static_cast<double>(top + rows) / height);
    filter->GetOutput()->SetRequestedRegion({ itk::MakeIndex(0, top), itk::MakeSize(header.Size(0), rows) });
    job.Timed("compute", [&] { filter->GetOutput()->Update(); });
    outputs.Append(filter->GetOutput()->GetBufferPointer(), rows);
    if (arguments.Has("pupils"))
    {
      pupils.push_back(ToRaster(*filter->GetPupils()));
    }
  }
  if (arguments.Has("pupils"))
  {
    WritePupils(job, pupils);
  }
  job.report["pieces"] = (height + rowsPerPiece - 1) / rowsPerPiece;

  job.report["solver"] = arguments.Text("solver");
  job.report["frames"] = setup.GetNumberOfFrames();
  job.report["upsampling"] = filter->GetUpsamplingUsed();
  job.report["size"] = header.size;
  job.report["spacing_mm"] = header.spacing;
  job.report["residuals"] = filter->GetResiduals();
  job.report["backgrounds"] = filter->GetBackgroundsUsed();
  job.Say(Concatenate("Reconstructed ",
                      header.DescribeSize(),
                      " samples of ",
                      1000 * header.spacing[0],
                      " um on the ",
                      job.report["backend"] == "cuda" ? "GPU" : "CPU",
                      "; residual ",
                      std::setprecision(3),
                      filter->GetResiduals().back(),
                      "."));
}

void
Run(Job & job)
{
  const auto [stack, setup] = OpenFpmRecording(job); // first, so that FRAMES alone prints a setup to fill in
  RequireComplexOutput(job);
  const Component component = stack.GetHeader().component;
  (component == Component::UCHAR    ? Reconstruct<std::uint8_t>
   : component == Component::USHORT ? Reconstruct<std::uint16_t>
                                    : Reconstruct<float>)(job, *setup, stack);
}

const Registration registration(
  { "fpm",
    "Reconstruct a Fourier ptychography recording",
    FpmRecordingParameters() + ComplexOutputParameters() +
      Parameters{
        Parameter("pupils", Kind::OutputImage, "Where to write each tile's complex pupil").Complex(),
        Parameter("memory-limit",
                  Kind::Bytes,
                  "The most host memory for pixels, by default three quarters of what there is; larger jobs stream"),
        Parameter("solver", Kind::Choice, "feature-domain is slower, but tolerates vignetting")
          .Choices({ "sequential", "feature-domain" }),
        Parameter("upsampling",
                  Kind::Integer,
                  "Output samples for each camera pixel along an axis; 0 chooses it from the LEDs")
          .Within(0, 64)
          .Default("0"),
        Parameter("tile-size", Kind::Integer, "The side of a tile in camera pixels; 0 solves the whole field as one")
          .Within(0, 1 << 20)
          .Default("128"),
        Parameter("tile-overlap",
                  Kind::Integer,
                  "The least overlap of tiles in camera pixels; 0 is a quarter of the tile")
          .Within(0, 1 << 20)
          .Default("0"),
        Parameter("epochs", Kind::Integer, "Passes over all frames; 0 is 10, or 20 for feature-domain")
          .Within(0, 10000)
          .Default("0"),
        Parameter("step", Kind::Number, "The size of the first updates; 0 is 1, or 0.001 for feature-domain")
          .Within(0, 2)
          .Default("0"),
        Parameter("batch-size", Kind::Integer, "Frames in one update of the feature-domain solver")
          .Within(1, 65536)
          .Default("26"),
        Parameter("recover-pupil", Kind::Switch, "Recover the aberrations too (the default)").Default("true"),
        Parameter("remove-background", Kind::Switch, "Subtract each frame's estimated background (the default)")
          .Default("true") },
    Run });
} // namespace
} // namespace cudamicroscopy::cli
