// SPDX-License-Identifier: Apache-2.0
#ifndef itkContinuumSubtractionImageFilter_h
#define itkContinuumSubtractionImageFilter_h

#include "itkSpectralCubeImageFilter.h"

namespace itk
{
/** \class ContinuumSubtractionImageFilter
 * \brief Subtracts a polynomial in wavelength from each pixel of a cube of x, y and wavelength.
 *
 * The polynomial is the least-squares fit to the pixel's valid samples: those that are finite and not masked, whatever
 * their sign. A pixel with no more of them than the degree is left as it is, and counted. Clipping keeps a line out of
 * the fit.
 *
 * \code
 * auto lines = itk::ContinuumSubtractionImageFilter<itk::Image<float, 3>>::New();
 * lines->SetInput(cube);
 * lines->SetWavelengths(wavelengths);
 * lines->SetClipPasses(4);
 * lines->Update();
 * \endcode
 *
 * \ingroup CudaMicroscopy
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT ContinuumSubtractionImageFilter : public SpectralCubeImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ContinuumSubtractionImageFilter);

  using Self = ContinuumSubtractionImageFilter;
  using Superclass = SpectralCubeImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(ContinuumSubtractionImageFilter);

protected:
  ContinuumSubtractionImageFilter() = default;
  ~ContinuumSubtractionImageFilter() override = default;

  void
  EnlargeOutputRequestedRegion(DataObject * /*output*/) override
  {
    TOutputImage & output = *this->GetOutput();
    auto           spectra = output.GetRequestedRegion();
    spectra.SetIndex(2, output.GetLargestPossibleRegion().GetIndex(2));
    spectra.SetSize(2, output.GetLargestPossibleRegion().GetSize(2));
    output.SetRequestedRegion(spectra);
  }

  SizeValueType
  Subtract(CudaMicroscopyBridge::Context & context, const CudaMicroscopyBridge::CubeImages & images) override
  {
    return CudaMicroscopyBridge::SubtractContinuum(context, this->Settings(), images);
  }
};
} // namespace itk

#endif
