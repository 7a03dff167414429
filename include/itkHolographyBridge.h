// SPDX-License-Identifier: Apache-2.0
#ifndef itkHolographyBridge_h
#define itkHolographyBridge_h

#include "itkFrameGeometryBridge.h"
#include "itkHolographyParametersBridge.h"

/** The compiled side of the holography filters. Not public.
 *
 * Check functions refuse bad settings; Describe functions also turn the input's geometry into the output's. */
namespace itk::CudaMicroscopyBridge
{
namespace holography = cudamicroscopy::holography;
using holography::Warnings;

/** Double for images of double precision, and float for all others. */
template <typename TImage>
using PrecisionOf = std::
  conditional_t<std::is_same_v<typename NumericTraits<typename TImage::PixelType>::ValueType, double>, double, float>;

template <typename TImage>
using RealImageFor = Image<PrecisionOf<TImage>, TImage::ImageDimension>;

template <typename TImage>
using ComplexImageFor = Image<std::complex<PrecisionOf<TImage>>, TImage::ImageDimension>;

struct FrameImages
{
  Pixels Input;
  /** Autofocus and RetrievePhase only search if there is none. */
  std::optional<Pixels> Output;
  std::optional<Pixels> Background;
};

/** Runs a search on a filter's first frame ahead of its update, when its output's geometry depends on the result. This
 * is no member, since ITK's Python wrapping fails on member templates. */
template <typename TFilter>
void
SearchFirstFrame(const TFilter & filter, const std::function<void(Context &, const FrameImages &)> & search)
{
  auto first = Widen(filter.GetInput()->GetLargestPossibleRegion());
  first.SetSize(2, 1);
  FrameImages images{ FetchFrom(filter.GetInput(), true)(first), {}, {} };
  if (const auto * background = filter.GetBackground())
  {
    images.Background = FetchFrom(background, true)(Widen(background->GetLargestPossibleRegion()));
  }
  Execute(const_cast<TFilter &>(filter), PlacementOf(filter, filter.GetInput()), [&](Context & context) {
    search(context, images);
  });
}

/** Gives the geometry the pixels of an object at this distance, about the same centre. */
CudaMicroscopy_EXPORT void
DescribeObjectPlane(const holography::Optics & optics, double distance, FrameGeometry & geometry);

CudaMicroscopy_EXPORT void
DescribePropagation(const holography::PropagationParameters & parameters, FrameGeometry & geometry);
CudaMicroscopy_EXPORT Warnings
Propagate(Context & context, const holography::PropagationParameters & parameters, const FrameImages & images);

CudaMicroscopy_EXPORT void
CheckAutofocus(const holography::AutofocusParameters & parameters, const FrameGeometry & geometry);
CudaMicroscopy_EXPORT holography::AutofocusFindings
Autofocus(Context & context, const holography::AutofocusParameters & parameters, const FrameImages & images);

CudaMicroscopy_EXPORT void
                      DescribeRetrieval(const holography::RetrievalParameters & parameters, FrameGeometry & geometry);
CudaMicroscopy_EXPORT holography::RetrievalFindings
RetrievePhase(Context & context, const holography::RetrievalParameters & parameters, const FrameImages & images);

CudaMicroscopy_EXPORT void
CheckOffAxis(const holography::OffAxisParameters & parameters);
CudaMicroscopy_EXPORT void
ToOffAxis(Context & context, const holography::OffAxisParameters & parameters, const FrameImages & images);

CudaMicroscopy_EXPORT void
CheckHorizontalParallax(const holography::HorizontalParallaxParameters & parameters);
CudaMicroscopy_EXPORT Warnings
ToHorizontalParallax(Context &                                        context,
                     const holography::HorizontalParallaxParameters & parameters,
                     const FrameImages &                              images);

CudaMicroscopy_EXPORT void
CheckColor(const holography::ColorParameters & parameters, const FrameGeometry & geometry);
CudaMicroscopy_EXPORT Warnings
CompensateColor(Context & context, const holography::ColorParameters & parameters, const FrameImages & images);

CudaMicroscopy_EXPORT void
CheckDemodulation(const holography::DemodulationParameters & parameters, const FrameGeometry & geometry);
CudaMicroscopy_EXPORT holography::DemodulationFindings
Demodulate(Context & context, const holography::DemodulationParameters & parameters, const FrameImages & images);

CudaMicroscopy_EXPORT void
DescribePhaseShifting(const holography::PhaseShiftingParameters & parameters, FrameGeometry & geometry);
CudaMicroscopy_EXPORT holography::PhaseShiftingFindings
DemodulateSteps(Context & context, const holography::PhaseShiftingParameters & parameters, const FrameImages & images);

CudaMicroscopy_EXPORT void
CheckUnwrap(const holography::UnwrapParameters & parameters);
CudaMicroscopy_EXPORT Warnings
Unwrap(Context &                            context,
       const holography::UnwrapParameters & parameters,
       const FrameImages &                  images,
       const std::optional<Pixels> &        mask,
       const std::optional<Pixels> &        previous);
} // namespace itk::CudaMicroscopyBridge

#endif
