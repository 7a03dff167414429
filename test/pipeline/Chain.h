// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cuda/Traffic.h"
#include "itkFourierShiftImageFilter.h"
#include "support/Backends.h"
#include "support/Images.h"

namespace cudamicroscopy::test
{
using Picture = itk::Image<float, 2>;

/** What crossed the link, in units of an image's size. */
struct Traffic
{
  double up;
  double down;
};

template <typename TCode>
Traffic
TrafficOf(const Picture & image, const TCode & code)
{
  const Index up = cuda::uploadedBytes;
  const Index down = cuda::downloadedBytes;
  code();
  const auto bytes = static_cast<double>(image.GetLargestPossibleRegion().GetNumberOfPixels() * sizeof(float));
  return { static_cast<double>(cuda::uploadedBytes - up) / bytes,
           static_cast<double>(cuda::downloadedBytes - down) / bytes };
}

/** Uploads and downloads, in whole images. */
using Transfers = std::pair<Index, Index>;

template <typename TCode>
Transfers
TransfersOf(const Picture & image, const TCode & code)
{
  const Traffic traffic = TrafficOf(image, code);
  return { std::lround(traffic.up), std::lround(traffic.down) };
}

/** Three of our filters in a row, each moving the image one pixel along x. */
struct Chain
{
  using Step = itk::FourierShiftImageFilter<Picture>;
  static constexpr itk::Size<2> Size{ { 131, 70 } };

  explicit Chain(ItkBackend backend, unsigned int seed = 1)
    : input(RandomImage<Picture>(Size, seed))
  {
    const Picture * previous = input;
    for (const auto & step : { first, second, third })
    {
      step->SetBackend(backend);
      step->SetShift({ 1, 0 });
      step->SetInput(previous);
      previous = step->GetOutput();
    }
  }

  void
  ReleaseIntermediates() const
  {
    first->ReleaseDataFlagOn();
    second->ReleaseDataFlagOn();
  }

  std::vector<float>
  Result() const
  {
    third->Update();
    return PixelsOf(third->GetOutput());
  }

  /** The input moved this far, by definition. */
  std::vector<float>
  Moved(itk::IndexValueType by, float factor = 1) const
  {
    const auto width = static_cast<itk::IndexValueType>(Size[0]);
    return PixelsOf(MakeImage<Picture>(Size, [&](const auto & at) {
                      return factor * input->GetPixel({ { (at[0] - by + width) % width, at[1] } });
                    }).GetPointer());
  }

  Picture::Pointer input;
  Step::Pointer    first = Step::New();
  Step::Pointer    second = Step::New();
  Step::Pointer    third = Step::New();
};
} // namespace cudamicroscopy::test
