// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/Canvas.h"
#include "fpm/Plan.h"
#include "itk/Bridge.h"
#include "itkFourierPtychographyBridge.h"

namespace itk
{
struct FourierPtychographySetupAccess
{
  static const cudamicroscopy::fpm::Setup &
  Plain(const FourierPtychographySetup & setup)
  {
    return *setup.m_Setup;
  }

  static FourierPtychographySetup::Pointer
  New(const cudamicroscopy::fpm::Setup & plain)
  {
    auto setup = FourierPtychographySetup::New();
    *setup->m_Setup = plain;
    return setup;
  }
};

namespace CudaMicroscopyBridge
{
cudamicroscopy::fpm::Plan
PlanOf(const FpmSettings & settings, const ImageRegion<3> & whole, const std::vector<double> & backgrounds = {});

/** The camera pixels of a filter's Region, checked; all of them if it is empty. */
cudamicroscopy::fpm::Region
RegionOf(const std::vector<unsigned int> & numbers, cudamicroscopy::Extent frames);

/** Those pixels of every frame, as a region of the frames' image. */
ImageRegion<3>
RegionOf(cudamicroscopy::fpm::Region pixels, const ImageRegion<3> & whole);

/** An image that a filter takes beside its input, or nothing. */
template <typename TElement, typename TImage>
cudamicroscopy::View<const TElement>
OptionalView(const TImage * image)
{
  return image ? InputView(image, image->GetLargestPossibleRegion()).template As<TElement>()
               : cudamicroscopy::View<const TElement>{};
}

inline cudamicroscopy::View<cudamicroscopy::fpm::Rgb>
ViewOf(FpmPicture & picture)
{
  return cudamicroscopy::DenseView(reinterpret_cast<cudamicroscopy::fpm::Rgb *>(picture.GetBufferPointer()),
                                   ExtentOf(Widen(picture.GetBufferedRegion())));
}

inline FourierPtychographySetup::PointListType
ToPoints(const std::vector<cudamicroscopy::fpm::Pair> & pairs)
{
  FourierPtychographySetup::PointListType points(pairs.size());
  std::transform(
    pairs.begin(), pairs.end(), points.begin(), [](const auto & pair) { return MakePoint(pair[0], pair[1]); });
  return points;
}
} // namespace CudaMicroscopyBridge
} // namespace itk
