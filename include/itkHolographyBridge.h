// SPDX-License-Identifier: Apache-2.0
#ifndef itkHolographyBridge_h
#define itkHolographyBridge_h

#include "itkFrameGeometryBridge.h"
#include "itkHolographyEnums.h"

/** The compiled side of the holography filters. Not public.
 *
 * Check functions refuse bad settings; Describe functions also turn the input's geometry into the output's. */
namespace itk::CudaMicroscopyBridge
{
using Warnings = std::vector<std::string>;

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
  Pixels                Input;
  Pixels                Output;
  std::optional<Pixels> Background;
};

struct OpticsSettings
{
  double PixelX;
  double PixelY;
  double Wavelength;
  double MediumIndex;
};

struct PropagationSettings
{
  OpticsSettings                     Optics;
  HolographyEnums::PropagationMethod Method;
  double                             Padding;
  double                             Distance;
  std::vector<double>                Range;
  unsigned int                       Planes;
};

CudaMicroscopy_EXPORT void
DescribePropagation(const PropagationSettings & settings, FrameGeometry & geometry);
CudaMicroscopy_EXPORT Warnings
Propagate(Context & context, const PropagationSettings & settings, const FrameImages & images);

struct AutofocusSettings
{
  OpticsSettings               Optics;
  double                       Padding;
  HolographyEnums::FocusMethod Method;
  HolographyEnums::FocusObject Object;
  HolographyEnums::FocusMetric Metric;
  std::vector<double>          Range;
  unsigned int                 Planes;
  std::vector<unsigned int>    Region;
  unsigned int                 Downsampling;
  double                       Threshold;
  bool                         EachFrame;
};

struct AutofocusResults
{
  std::vector<double>      Distances;
  std::vector<double>      Confidences;
  std::vector<double>      CurveDistances;
  std::vector<double>      CurveScores;
  std::vector<std::string> Warnings;
};

CudaMicroscopy_EXPORT void
CheckAutofocus(const AutofocusSettings & settings, const FrameGeometry & geometry);
CudaMicroscopy_EXPORT AutofocusResults
Autofocus(Context & context, const AutofocusSettings & settings, const FrameImages & images);

CudaMicroscopy_EXPORT void
CheckOffAxis(const OpticsSettings & optics, const std::vector<double> & angleDegrees);
CudaMicroscopy_EXPORT void
ToOffAxis(Context &                   context,
          const OpticsSettings &      optics,
          const std::vector<double> & angleDegrees,
          const FrameImages &         images);

struct HorizontalParallaxSettings
{
  OpticsSettings Optics;
  double         Distance;
  double         NumericalAperture;
  double         ReductionRate;
};

CudaMicroscopy_EXPORT void
CheckHorizontalParallax(const HorizontalParallaxSettings & settings);
CudaMicroscopy_EXPORT Warnings
ToHorizontalParallax(Context & context, const HorizontalParallaxSettings & settings, const FrameImages & images);

struct ColorSettings
{
  OpticsSettings      Optics;
  std::vector<double> Wavelengths;
  std::vector<double> FocalLengths;
  unsigned int        ReferenceChannel;
};

CudaMicroscopy_EXPORT void
CheckColor(const ColorSettings & settings, const FrameGeometry & geometry);
CudaMicroscopy_EXPORT Warnings
CompensateColor(Context & context, const ColorSettings & settings, const FrameImages & images);

struct DemodulationSettings
{
  OpticsSettings            Optics;
  std::vector<double>       Carrier;
  HolographyEnums::Sideband Sideband;
  double                    WindowRadius;
  HolographyEnums::Flatten  Flatten;
};

CudaMicroscopy_EXPORT void
CheckDemodulation(const DemodulationSettings & settings, const FrameGeometry & geometry);
CudaMicroscopy_EXPORT Warnings
Demodulate(Context &                    context,
           const DemodulationSettings & settings,
           const FrameImages &          images,
           std::vector<double> &        carrierUsed);

CudaMicroscopy_EXPORT void
DescribePhaseShifting(const std::vector<double> & stepsDegrees, FrameGeometry & geometry);
CudaMicroscopy_EXPORT void
DemodulateSteps(Context & context, const std::vector<double> & stepsDegrees, bool equalize, const FrameImages & images);

CudaMicroscopy_EXPORT Warnings
Unwrap(Context &                     context,
       HolographyEnums::Flatten      flatten,
       const FrameImages &           images,
       const std::optional<Pixels> & mask,
       const std::optional<Pixels> & previous);
} // namespace itk::CudaMicroscopyBridge

#endif
