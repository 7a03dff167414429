// SPDX-License-Identifier: Apache-2.0
#ifndef itkNonLocalMeansImageFilter_h
#define itkNonLocalMeansImageFilter_h

#include "itkAcceleratedImageFilter.h"
#include "itkNonLocalMeansBridge.h"

namespace itk
{
/** \class NonLocalMeansImageFilter
 * \brief Removes noise by averaging pixels whose surroundings look alike.
 *
 * \code
 * out(x)   = sum_y w(x, y) f(y) / sum_y w(x, y)
 * w(x, y)  = exp(-max(d2(x, y) - 2 Sigma^2, 0) / Strength^2)
 * d2(x, y) = sum_p G(p) (g(x + p) - g(y + p))^2
 * \endcode
 *
 * y runs over the search window, cut to the image. G is the patch's weights, which sum to 1. g is the image after
 * presmoothing, scaled so that its noise is Sigma again, and mirrored at the edge. Nothing needs to be set: the noise
 * is estimated, and the radii follow the spacing. Integer outputs round and saturate. Pixels that are NaN or infinite
 * keep their value and enter no average.
 *
 * \code
 * auto denoise = itk::NonLocalMeansImageFilter<itk::Image<uint16_t, 3>>::New();
 * denoise->SetInput(volume);
 * denoise->SetNoise(itk::NonLocalMeansEnums::Noise::Poisson);
 * denoise->Update();
 * \endcode
 *
 * \ingroup CudaMicroscopy
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT NonLocalMeansImageFilter : public AcceleratedImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(NonLocalMeansImageFilter);

  using Self = NonLocalMeansImageFilter;
  using Superclass = AcceleratedImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  static constexpr unsigned int ImageDimension = TInputImage::ImageDimension;
  using RadiusType = typename TInputImage::SizeType;
  using MaskImageType = Image<unsigned char, ImageDimension>;
  using SigmaImageType = Image<float, ImageDimension>;

  static_assert(ImageDimension == TOutputImage::ImageDimension, "The images have the same dimension");

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(NonLocalMeansImageFilter);

  /** Gaussian, the default; Rician, which averages f^2 and returns sqrt(max(mean - 2 Coils Sigma^2, 0)); or Poisson,
   * which takes the variance to be Sigma^2 + Gain (f - Offset) and compares patches after an Anscombe transform. */
  itkSetMacro(Noise, NonLocalMeansEnums::Noise);
  itkGetConstMacro(Noise, NonLocalMeansEnums::Noise);

  /** The noise's standard deviation, in pixel values; for Poisson noise, at Offset. NaN, the default, estimates it. */
  itkSetMacro(Sigma, double);
  itkGetConstMacro(Sigma, double);

  /** For Rician noise, how many coils' squares the image is the root of the sum of, from 1, the default, to 256. Sigma
   * is that of each coil's real and imaginary part. */
  itkSetMacro(Coils, unsigned int);
  itkGetConstMacro(Coils, unsigned int);

  /** Estimates a Sigma that varies smoothly across the image, as it does in parallel MRI, and filters each pixel with
   * its own. Off by default. Not for Poisson noise. */
  itkSetMacro(LocalNoise, bool);
  itkGetConstMacro(LocalNoise, bool);
  itkBooleanMacro(LocalNoise);

  /** With LocalNoise, the LocalSigmasUsed of a run on this image, which spares the estimate. */
  itkSetMacro(LocalSigmas, std::vector<double>);
  itkGetConstMacro(LocalSigmas, std::vector<double>);

  /** Optional, of the input's geometry: the Sigma of each pixel. Where it is 0 or NaN the input is copied. Not for
   * Poisson noise. */
  itkSetInputMacro(SigmaMap, SigmaImageType);
  itkGetInputMacro(SigmaMap, SigmaImageType);

  /** For Poisson noise, the pixel values that a photon adds. NaN, the default, estimates it. */
  itkSetMacro(Gain, double);
  itkGetConstMacro(Gain, double);

  /** For Poisson noise, the value of a dark pixel. NaN, the default, estimates it. */
  itkSetMacro(Offset, double);
  itkGetConstMacro(Offset, double);

  /** How unlike a patch may be and still count, known as h: more smooths more. It is in pixel values, or for Poisson
   * noise, LocalNoise and a SigmaMap in standard deviations. NaN, the default, takes what suits the noise and the
   * patch, about 1.1 Sigma. */
  itkSetMacro(Strength, double);
  itkGetConstMacro(Strength, double);

  /** How far a patch reaches to each side, in pixels, up to 15: one number, or one for each of x, y and z. By default
   * it is 2 on the finest axis, or 1 in a volume of nearly cubic voxels, and less on coarser axes. */
  itkSetMacro(PatchRadius, const RadiusType &);
  itkGetConstReferenceMacro(PatchRadius, RadiusType);

  void
  SetPatchRadius(const SizeValueType & radius)
  {
    this->SetPatchRadius(RadiusType::Filled(radius));
  }

  /** How far the search reaches to each side, in pixels: one number, or one for each of x, y and z. By default it is 7
   * on the finest axis, or 5 in a volume of nearly cubic voxels, and less on coarser axes. */
  itkSetMacro(SearchRadius, const RadiusType &);
  itkGetConstReferenceMacro(SearchRadius, RadiusType);

  void
  SetSearchRadius(const SizeValueType & radius)
  {
    this->SetSearchRadius(RadiusType::Filled(radius));
  }

  /** Searches the whole image, of up to 1048576 pixels, in place of a window. Off by default. */
  itkSetMacro(WholeImage, bool);
  itkGetConstMacro(WholeImage, bool);
  itkBooleanMacro(WholeImage);

  /** The standard deviation of Gaussian weights over the patch, in pixels. 0, the default, weighs all alike. */
  itkSetMacro(PatchSigma, double);
  itkGetConstMacro(PatchSigma, double);

  /** The standard deviation, from 0 to 1 pixel, of a 3-tap Gaussian that smooths the patches before they are compared,
   * but not the pixels that are averaged. 0 is classic non-local means. NaN, the default, is 0.55, or 0.45 for 3-D
   * patches. */
  itkSetMacro(Presmoothing, double);
  itkGetConstMacro(Presmoothing, double);

  /** Optional, of the input's geometry, with 8-bit pixels. Where it is 0 the input is copied; elsewhere it changes
   * nothing. */
  itkSetInputMacro(Mask, MaskImageType);
  itkGetInputMacro(Mask, MaskImageType);

  /** The Sigma of the last run, given or estimated. Set it on filters that each see a part of the image. With
   * LocalNoise it is the median over the image, and with a SigmaMap 0. */
  double
  GetSigmaUsed() const
  {
    return m_NoiseUsed.Sigma;
  }

  /** With LocalNoise, the last run's Sigma at the nodes of a coarse grid over the image. */
  std::vector<double>
  GetLocalSigmasUsed() const
  {
    return m_NoiseUsed.LocalSigmas;
  }

  /** With LocalNoise, the last run's Sigma at each pixel, as a new image; otherwise null. */
  typename SigmaImageType::Pointer
  GetSigmaMapUsed() const;

  /** The doubts of the last run: that the noise clearly varies, where one Sigma was estimated for all. */
  std::vector<std::string>
  GetWarnings() const
  {
    return m_Warnings;
  }

  /** The Gain of the last run; 0 unless the noise is Poisson. */
  double
  GetGainUsed() const
  {
    return m_NoiseUsed.Gain;
  }

  /** The Offset of the last run; 0 unless the noise is Poisson. */
  double
  GetOffsetUsed() const
  {
    return m_NoiseUsed.Offset;
  }

  /** The Strength of the last run; 0 if there was no noise to remove. */
  double
  GetStrengthUsed() const
  {
    return m_NoiseUsed.Strength;
  }

  /** The patch radius, known after UpdateOutputInformation(). */
  itkGetConstReferenceMacro(PatchRadiusUsed, RadiusType);

  /** The search radius, known after UpdateOutputInformation(). A result depends on pixels as far away as both radii and
   * 1 more. */
  itkGetConstReferenceMacro(SearchRadiusUsed, RadiusType);

protected:
  NonLocalMeansImageFilter();
  ~NonLocalMeansImageFilter() override = default;

  void
  VerifyInputInformation() const override;
  void
  GenerateOutputInformation() override;
  void
  GenerateInputRequestedRegion() override;
  void
  Run(CudaMicroscopyBridge::Context & context) override;
  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  void
  DoubtNoiseOnce();

  static constexpr double        Automatic = std::numeric_limits<double>::quiet_NaN();
  static constexpr SizeValueType AutomaticRadius = std::numeric_limits<SizeValueType>::max();

  CudaMicroscopyBridge::NonLocalMeansSettings
  Settings() const;

  NonLocalMeansEnums::Noise m_Noise{ NonLocalMeansEnums::Noise::Gaussian };
  double                    m_Sigma{ Automatic };
  unsigned int              m_Coils{ 1 };
  bool                      m_LocalNoise{ false };
  std::vector<double>       m_LocalSigmas;
  double                    m_Gain{ Automatic };
  double                    m_Offset{ Automatic };
  double                    m_Strength{ Automatic };
  RadiusType                m_PatchRadius{ RadiusType::Filled(AutomaticRadius) };
  RadiusType                m_SearchRadius{ RadiusType::Filled(AutomaticRadius) };
  bool                      m_WholeImage{ false };
  double                    m_PatchSigma{ 0 };
  double                    m_Presmoothing{ Automatic };

  RadiusType m_PatchRadiusUsed{};
  RadiusType m_SearchRadiusUsed{};
  RadiusType m_Halo{};
  bool       m_NoiseIsKnown{ false };

  CudaMicroscopyBridge::NonLocalMeansNoise m_NoiseUsed{};
  std::vector<std::string>                 m_Warnings;
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkNonLocalMeansImageFilter.hxx"
#endif

#endif
