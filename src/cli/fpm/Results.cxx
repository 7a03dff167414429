// SPDX-License-Identifier: Apache-2.0
#include "cli/fpm/Results.h"
#include "itkFourierPtychographyBridge.h"

#include <numeric>

namespace cudamicroscopy::cli
{
namespace
{
template <typename TImage>
void
CheckIfAsked(const Job & job, const std::string & name)
{
  if (job.arguments.Has(name))
  {
    const auto tiny = TImage::New();
    tiny->SetRegions(TImage::SizeType::Filled(2));
    job.CheckOutput(name, HeaderOf(*tiny));
  }
}
} // namespace

void
CheckPupilsAndPreview(const Job & job)
{
  CheckIfAsked<itk::CudaMicroscopyBridge::FpmPupils>(job, "pupils");
  CheckIfAsked<itk::CudaMicroscopyBridge::FpmPicture>(job, "preview");
}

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
} // namespace cudamicroscopy::cli
