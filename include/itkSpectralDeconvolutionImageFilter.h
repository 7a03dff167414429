// SPDX-License-Identifier: Apache-2.0
#ifndef itkSpectralDeconvolutionImageFilter_h
#define itkSpectralDeconvolutionImageFilter_h

#include "itkSpectralCubeImageFilter.h"

namespace itk
{
/** \class SpectralDeconvolutionImageFilter
 * \brief Removes a star's speckles from an integral-field cube of x, y and wavelength, and keeps its companions.
 *
 * Speckles move outward in proportion to the wavelength, and a companion does not. Each slice is magnified about the
 * star by the longest wavelength over its own, band-limited and keeping its flux; a polynomial in wavelength is
 * subtracted from each pixel; and the residuals, with their sign, are scaled back. Clipping keeps an unknown companion
 * out of the fit, and the mask a known one. NaN pixels stay NaN and out of the fit.
 *
 * \code
 * auto residuals = itk::SpectralDeconvolutionImageFilter<itk::Image<float, 3>>::New();
 * residuals->SetInput(cube);
 * residuals->SetWavelengths(wavelengths);
 * residuals->SetCenter({ 127.6, 128.2 });
 * residuals->Update();
 * \endcode
 *
 * \ingroup CudaMicroscopy
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT SpectralDeconvolutionImageFilter : public SpectralCubeImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SpectralDeconvolutionImageFilter);

  using Self = SpectralDeconvolutionImageFilter;
  using Superclass = SpectralCubeImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SpectralDeconvolutionImageFilter);

  /** The star's x and y, in pixels from the first pixel. Empty, the default, is half the size, rounded down. */
  itkSetMacro(Center, std::vector<double>);
  itkGetConstMacro(Center, std::vector<double>);

  /** The center in effect, known after UpdateOutputInformation(). */
  itkGetConstMacro(CenterUsed, std::vector<double>);

protected:
  SpectralDeconvolutionImageFilter()
  {
    this->SetClipPasses(6);
  }
  ~SpectralDeconvolutionImageFilter() override = default;

  void
  GenerateOutputInformation() override
  {
    Superclass::GenerateOutputInformation();
    m_CenterUsed =
      CudaMicroscopyBridge::ResolveStarCenter(this->Settings(), m_Center, this->GetInput()->GetLargestPossibleRegion());
  }

  void
  EnlargeOutputRequestedRegion(DataObject * output) override
  {
    output->SetRequestedRegionToLargestPossibleRegion();
  }

  SizeValueType
  Subtract(CudaMicroscopyBridge::Context & context, const CudaMicroscopyBridge::CubeImages & images) override
  {
    return CudaMicroscopyBridge::Deconvolve(context, this->Settings(), m_CenterUsed, images);
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    using namespace print_helper;
    Superclass::PrintSelf(os, indent);
    os << indent << "Center: " << m_Center << '\n';
    os << indent << "CenterUsed: " << m_CenterUsed << '\n';
  }

private:
  std::vector<double> m_Center;
  std::vector<double> m_CenterUsed;
};
} // namespace itk

#endif
