// SPDX-License-Identifier: Apache-2.0
#include "fpm/pictures/Color.h"
#include "itk/Fpm.h"

namespace itk::CudaMicroscopyBridge
{
unsigned int
FinestFpmChannel(const std::array<const ImageBase<2> *, 3> & channels)
{
  return Guarded([&] {
    const auto sizeOf = [&](unsigned int channel) {
      return ExtentOf(Widen(channels[channel]->GetLargestPossibleRegion()));
    };
    unsigned int finest = 1;
    for (const unsigned int channel : { 0, 2 })
    {
      const cm::Extent size = sizeOf(channel);
      const cm::Extent green = sizeOf(1);
      const double     widths = channels[channel]->GetSpacing()[0] * size.x / (channels[1]->GetSpacing()[0] * green.x);
      cm::Require(size.x * green.y == size.y * green.x && std::abs(widths - 1) < 0.02,
                  "The ",
                  channel == 0 ? "red" : "blue",
                  " field is ",
                  size.x,
                  " x ",
                  size.y,
                  " samples with a spacing of ",
                  channels[channel]->GetSpacing()[0],
                  " and the green one ",
                  green.x,
                  " x ",
                  green.y,
                  " with ",
                  channels[1]->GetSpacing()[0],
                  "; reconstruct the same region in each colour.");
      finest = size.x > sizeOf(finest).x ? channel : finest;
    }
    return finest;
  });
}

FourierPtychographySetup::PointListType
ComposeFpmColor(Context & context, const std::array<Pixels, 3> & channels, bool align, FpmPicture & picture)
{
  const auto view = [&](int channel) { return InputView(channels[channel]).As<cm::ComplexFloat>(); };
  const auto warps = cm::fpm::ComposeColor(context, { view(0), view(1), view(2) }, align, ViewOf(picture));
  FourierPtychographySetup::PointListType shifts;
  for (const cm::fpm::Warp & warp : warps)
  {
    shifts.push_back(MakePoint(warp.shift[0] * picture.GetSpacing()[0], warp.shift[1] * picture.GetSpacing()[1]));
  }
  return shifts;
}
} // namespace itk::CudaMicroscopyBridge
