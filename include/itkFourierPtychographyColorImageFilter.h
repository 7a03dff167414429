// SPDX-License-Identifier: Apache-2.0
#ifndef itkFourierPtychographyColorImageFilter_h
#define itkFourierPtychographyColorImageFilter_h

#include "itkAcceleratedImageFilter.h"
#include "itkFourierPtychographyBridge.h"

namespace itk
{
/** \class FourierPtychographyColorImageFilter
 * \brief Joins the reconstructions of a sample in red, green and blue light into one colour picture.
 *
 * Inputs 0, 1 and 2 are those three complex fields. They must cover the same part of the sample, at any upsampling; the
 * output has the samples of the finest. Red and blue are shifted and scaled onto green, which removes the fringes that
 * lateral colour leaves. Each channel is 245 (amplitude / white)^(2 / 2.2), where white is the amplitude that a
 * twentieth of the channel exceeds, so that a clear background is neutral.
 *
 * \code
 * auto color = itk::FourierPtychographyColorImageFilter<itk::Image<std::complex<float>, 2>>::New();
 * color->SetInput(0, red->GetOutput());
 * color->SetInput(1, green->GetOutput());
 * color->SetInput(2, blue->GetOutput());
 * color->Update();
 * \endcode
 *
 * \ingroup CudaMicroscopy
 */
template <typename TInputImage, typename TOutputImage = Image<RGBPixel<unsigned char>, 2>>
class ITK_TEMPLATE_EXPORT FourierPtychographyColorImageFilter : public AcceleratedImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(FourierPtychographyColorImageFilter);

  using Self = FourierPtychographyColorImageFilter;
  using Superclass = AcceleratedImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  static_assert(TInputImage::ImageDimension == 2 &&
                  std::is_same_v<typename TInputImage::PixelType, std::complex<float>>,
                "The fields are 2-D and complex float");
  static_assert(std::is_same_v<TOutputImage, Image<RGBPixel<unsigned char>, 2>>, "The picture is 8-bit RGB");

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(FourierPtychographyColorImageFilter);

  /** Whether to bring red and blue onto green, by up to 32 samples; on by default. */
  itkSetMacro(Align, bool);
  itkGetConstMacro(Align, bool);
  itkBooleanMacro(Align);

  /** Where red, green and blue showed the middle of the green field in the last run, from there, in the unit of the
   * spacing. */
  FourierPtychographySetup::PointListType
  GetShifts() const
  {
    return m_Shifts;
  }

protected:
  FourierPtychographyColorImageFilter()
  {
    this->SetNumberOfRequiredInputs(3);
  }
  ~FourierPtychographyColorImageFilter() override = default;

  void
  VerifyInputInformation() const override
  {
    Finest();
  }

  void
  GenerateOutputInformation() override
  {
    this->GetOutput()->CopyInformation(this->GetInput(Finest()));
  }

  void
  GenerateInputRequestedRegion() override
  {
    for (const unsigned int channel : { 0, 1, 2 })
    {
      const_cast<TInputImage *>(this->GetInput(channel))->SetRequestedRegionToLargestPossibleRegion();
    }
  }

  void
  EnlargeOutputRequestedRegion(DataObject * output) override
  {
    output->SetRequestedRegionToLargestPossibleRegion();
  }

  void
  Run(CudaMicroscopyBridge::Context & context) override
  {
    m_Shifts = CudaMicroscopyBridge::ComposeFpmColor(
      context, { this->GetInput(0), this->GetInput(1), this->GetInput(2) }, m_Align, *this->GetOutput());
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Align: " << (m_Align ? "On" : "Off") << '\n';
  }

private:
  unsigned int
  Finest() const
  {
    return CudaMicroscopyBridge::FinestFpmChannel({ this->GetInput(0), this->GetInput(1), this->GetInput(2) });
  }

  bool                                    m_Align{ true };
  FourierPtychographySetup::PointListType m_Shifts;
};
} // namespace itk

#endif
