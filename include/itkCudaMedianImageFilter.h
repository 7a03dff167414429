// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaMedianImageFilter_h
#define itkCudaMedianImageFilter_h

#include "itkAcceleratedImageFilter.h"
#include "itkCudaMedianBridge.h"

namespace itk
{
/** \class CudaMedianImageFilter
 * \brief Replaces each pixel by the exact median of a box or a disc around it.
 *
 * It stands in for MedianImageFilter, with the same setters and, under the default border, the same results. The box
 * is 2 Radius + 1 pixels long on each axis. Pixels are 8-, 16- or 32-bit integers, float or double, in up to three
 * dimensions. NaN sorts above infinity, so a lone NaN is removed like any hot pixel.
 *
 * \code
 * auto median = itk::CudaMedianImageFilter<itk::Image<uint16_t, 3>>::New();
 * median->SetInput(volume);
 * median->SetRadius({ { 2, 2, 1 } });
 * median->SetBorder(itk::CudaMedianEnums::Border::Shrink);
 * median->Update();
 * \endcode
 *
 * \ingroup CudaMicroscopy
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaMedianImageFilter : public AcceleratedImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaMedianImageFilter);

  using Self = CudaMedianImageFilter;
  using Superclass = AcceleratedImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  using InputPixelType = typename TInputImage::PixelType;
  using OutputPixelType = typename TOutputImage::PixelType;
  using InputSizeType = typename TInputImage::SizeType;
  using RadiusType = typename TInputImage::SizeType;
  using RadiusValueType = typename TInputImage::SizeValueType;

  static_assert(TInputImage::ImageDimension == TOutputImage::ImageDimension, "The images have the same dimension");
  static_assert(std::is_arithmetic_v<InputPixelType>, "Only scalar pixels have a median");

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaMedianImageFilter);

  /** How far the box reaches to each side, in pixels: one number, or one for each of x, y and z. The default is 1,
   * and 0 leaves an axis alone. The box may hold up to 16777216 pixels. */
  itkSetMacro(Radius, const RadiusType &);
  itkGetConstReferenceMacro(Radius, RadiusType);

  void
  SetRadius(const RadiusValueType & radius)
  {
    this->SetRadius(RadiusType::Filled(radius));
  }

  /** Where the box crosses the image's edge: Extend, the default, repeats the edge; Zero reads zeros; Shrink uses only
   * the pixels inside; Discard keeps the input's value; Reflect, Mirror and Wrap are SciPy's modes of those names. */
  itkSetMacro(Border, CudaMedianEnums::Border);
  itkGetConstMacro(Border, CudaMedianEnums::Border);

  /** Box, the default, or Disc: the pixels of the box with x^2 + y^2 + z^2 <= Radius^2 + 1, as in ImageJ. Unequal radii
   * give an ellipse or an ellipsoid. */
  itkSetMacro(Shape, CudaMedianEnums::Shape);
  itkGetConstMacro(Shape, CudaMedianEnums::Shape);

protected:
  CudaMedianImageFilter() = default;
  ~CudaMedianImageFilter() override = default;

  void
  VerifyPreconditions() const override
  {
    Superclass::VerifyPreconditions();
    CudaMicroscopyBridge::VerifyMedian(Settings());
  }

  void
  GenerateInputRequestedRegion() override
  {
    using CudaMicroscopyBridge::Widen;
    m_Wrapped = CudaMicroscopyBridge::FetchFarSides(Settings(),
                                                    Widen(this->GetOutput()->GetRequestedRegion()),
                                                    Widen(this->GetInput()->GetLargestPossibleRegion()),
                                                    CudaMicroscopyBridge::FetchFrom(this->GetInput(), true));
    this->RequestPaddedRegion(m_Radius);
  }

  void
  Run(CudaMicroscopyBridge::Context & context) override
  {
    TOutputImage * const output = this->GetOutput();
    if constexpr (std::is_same_v<InputPixelType, OutputPixelType>)
    {
      CudaMicroscopyBridge::Median(context, Settings(), this->GetInput(), m_Wrapped.get(), output);
    }
    else
    {
      if (CudaMicroscopyBridge::DeviceContainerOf(output) != nullptr)
      {
        itkExceptionMacro("An output on the GPU has the input's pixel type; use that for both.");
      }
      const auto medians = Image<InputPixelType, TInputImage::ImageDimension>::New();
      medians->SetRegions(output->GetRequestedRegion());
      CudaMicroscopyBridge::Allocate(*medians);
      CudaMicroscopyBridge::Median(context, Settings(), this->GetInput(), m_Wrapped.get(), medians.GetPointer());
      std::transform(medians->GetBufferPointer(),
                     medians->GetBufferPointer() + medians->GetBufferedRegion().GetNumberOfPixels(),
                     output->GetBufferPointer(),
                     [](InputPixelType median) { return static_cast<OutputPixelType>(median); });
    }
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Radius: " << m_Radius << '\n';
    os << indent << "Border: " << m_Border << '\n';
    os << indent << "Shape: " << m_Shape << '\n';
  }

private:
  CudaMicroscopyBridge::MedianSettings
  Settings() const
  {
    return { CudaMicroscopyBridge::Widen(m_Radius), m_Border, m_Shape };
  }

  RadiusType              m_Radius{ RadiusType::Filled(1) };
  CudaMedianEnums::Border m_Border{ CudaMedianEnums::Border::Extend };
  CudaMedianEnums::Shape  m_Shape{ CudaMedianEnums::Shape::Box };

  std::shared_ptr<CudaMicroscopyBridge::WrappedPiece> m_Wrapped;
};
} // namespace itk

#endif
