// SPDX-License-Identifier: Apache-2.0
#ifndef itkPhaseUnwrapImageFilter_h
#define itkPhaseUnwrapImageFilter_h

#include "itkHolographyImageFilter.h"

namespace itk
{
/** \class PhaseUnwrapImageFilter
 * \brief Removes the steps of 2 pi from a phase in radians, or from that of a complex field.
 *
 * It fits a surface to the wrapped differences by weighted least squares, trusting smooth areas most, and adds to each
 * pixel the whole turns that bring it nearest. Masked and NaN pixels are ignored and come out as NaN. Each connected
 * area has its rim within pi of zero on average. Each slice of a 3-D input is a frame of a time series, which is kept
 * within pi of the frame before instead.
 *
 * \code
 * auto filter = itk::PhaseUnwrapImageFilter<itk::Image<std::complex<float>, 2>>::New();
 * filter->SetInput(field);
 * filter->SetFlatten(itk::HolographyEnums::Flatten::Tilt);
 * filter->Update();
 * \endcode
 *
 * \ingroup CudaMicroscopy
 */
template <typename TInputImage, typename TOutputImage = CudaMicroscopyBridge::RealImageFor<TInputImage>>
class ITK_TEMPLATE_EXPORT PhaseUnwrapImageFilter : public HolographyImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(PhaseUnwrapImageFilter);

  using Self = PhaseUnwrapImageFilter;
  using Superclass = HolographyImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  using MaskImageType = Image<uint8_t, 2>;
  using PreviousImageType = Image<typename TOutputImage::PixelType, 2>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(PhaseUnwrapImageFilter);

  /** What to fit to the empty field of each frame and remove from the phase. The default is Off. */
  itkSetMacro(Flatten, HolographyEnums::Flatten);
  itkGetConstMacro(Flatten, HolographyEnums::Flatten);

  /** An optional image that is 0 at the pixels to ignore in every frame. */
  itkSetInputMacro(Mask, MaskImageType);
  itkGetInputMacro(Mask, MaskImageType);

  /** The unwrapped frame before the first, to continue a series that comes in pieces. */
  itkSetInputMacro(Previous, PreviousImageType);
  itkGetInputMacro(Previous, PreviousImageType);

protected:
  PhaseUnwrapImageFilter()
  {
    this->AddOptionalInputName("Mask");
    this->AddOptionalInputName("Previous");
  }
  ~PhaseUnwrapImageFilter() override = default;

  bool
  FramesAreIndependent() const override
  {
    return m_Flatten != HolographyEnums::Flatten::Off;
  }

  void
  Run(CudaMicroscopyBridge::Context & context) override
  {
    this->SetWarnings(CudaMicroscopyBridge::Unwrap(context,
                                                   m_Flatten,
                                                   this->Images(),
                                                   CudaMicroscopyBridge::PixelsIfGiven(this->GetMask()),
                                                   CudaMicroscopyBridge::PixelsIfGiven(this->GetPrevious())));
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Flatten: " << m_Flatten << '\n';
  }

private:
  HolographyEnums::Flatten m_Flatten{ HolographyEnums::Flatten::Off };
};
} // namespace itk

#endif
