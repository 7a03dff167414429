// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/Plan.h"
#include "fpm/frames/Survey.h"
#include "fpm/pictures/Canvas.h"
#include "itk/Handover.h"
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
inline int
ToInt(unsigned int value)
{
  return static_cast<int>(std::min<unsigned int>(value, std::numeric_limits<int>::max()));
}

/** The dark frames and the starting pupil need not be in memory yet, for a plan that reads no pixel. */
cm::fpm::Plan
PlanOf(const FpmInputs & inputs, const ImageRegion<3> & whole);

/** Surveys the frames' levels a row at a time. */
cm::fpm::Survey
SurveyRows(const cm::fpm::Plan & plan, const ImageRegion<3> & whole, unsigned int threads, const Fetch & fetch);

/** Some pixels of every frame, as a region of the frames' image. */
ImageRegion<3>
RegionOf(cm::fpm::Region pixels, const ImageRegion<3> & whole);

/** The output's samples that lie under some of the frames' pixels. */
ImageRegion<3>
Upsampled(const ImageRegion<3> & pixels, cm::Index u);

/** Where a region of the output lies in the reconstruction of the whole frames. */
cm::fpm::Region
SamplesOf(const cm::fpm::Plan & plan, const ImageRegion<3> & frames, const ImageRegion<3> & output);

/** An image that a filter takes beside its input: nothing if it is null, and only its size until it is in memory. */
template <typename TElement, typename TImage>
cm::View<const TElement>
OptionalView(const TImage * image)
{
  if (image == nullptr)
  {
    return {};
  }
  const auto & whole = image->GetLargestPossibleRegion();
  const bool   isReadable =
    image->GetBufferPointer() != nullptr || (DeviceContainerOf(image) != nullptr && Handover::Current() != nullptr);
  return isReadable && image->GetBufferedRegion() == whole ? HostView(image, whole).template As<TElement>()
                                                           : cm::DenseView<const TElement>(nullptr, ExtentOf(whole));
}

inline cm::View<cm::fpm::Rgb>
ViewOf(FpmPicture & picture)
{
  cm::Require(DeviceContainerOf(&picture) == nullptr,
              "A colour picture is made on the host; do not give it memory on the GPU.");
  return cm::DenseView(reinterpret_cast<cm::fpm::Rgb *>(picture.GetBufferPointer()),
                       ExtentOf(Widen(picture.GetBufferedRegion())));
}

inline FourierPtychographySetup::PointListType
ToPoints(const std::vector<cm::fpm::Pair> & pairs)
{
  FourierPtychographySetup::PointListType points(pairs.size());
  std::transform(
    pairs.begin(), pairs.end(), points.begin(), [](const auto & pair) { return MakePoint(pair[0], pair[1]); });
  return points;
}
} // namespace CudaMicroscopyBridge
} // namespace itk
