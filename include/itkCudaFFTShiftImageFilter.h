// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFFTShiftImageFilter_h
#define itkCudaFFTShiftImageFilter_h

#include "itkAcceleratedImageFilter.h"
#include "itkSpectralBridge.h"

namespace itk
{
/** \class CudaFFTShiftImageFilter
 * \brief Moves the zero frequency of a Fourier transform to the centre of the image, or back.
 *
 * Rolls each chosen axis of n pixels by floor(n / 2): 0 1 2 3 4 becomes 3 4 0 1 2, and the inverse gives 2 3 4 0 1.
 * With all axes the result is that of FFTShiftImageFilter, bit for bit. Pixels are real or complex, in up to three
 * dimensions. The Auto back end uses the GPU only for pixels that are there already.
 *
 * \code
 * auto shift = itk::CudaFFTShiftImageFilter<itk::Image<std::complex<float>, 3>>::New();
 * shift->SetInput(spectra);
 * shift->SetAxes({ 0, 1 });
 * shift->Update();
 * \endcode
 *
 * \ingroup CudaMicroscopy
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaFFTShiftImageFilter : public AcceleratedImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaFFTShiftImageFilter);

  using Self = CudaFFTShiftImageFilter;
  using Superclass = AcceleratedImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaFFTShiftImageFilter);

  static_assert(std::is_same_v<typename TInputImage::PixelType, typename TOutputImage::PixelType>,
                "A shift keeps the pixel type");

  /** Whether to undo a shift, which differs from making one along axes of odd length. Off by default. */
  itkSetMacro(Inverse, bool);
  itkGetConstMacro(Inverse, bool);
  itkBooleanMacro(Inverse);

  /** The axes to shift, where 0 is x (a NumPy array's last axis). Empty, the default, shifts all. */
  itkSetMacro(Axes, std::vector<unsigned int>);
  itkGetConstMacro(Axes, std::vector<unsigned int>);

protected:
  CudaFFTShiftImageFilter() = default;
  ~CudaFFTShiftImageFilter() override = default;

  void
  VerifyPreconditions() const override
  {
    Superclass::VerifyPreconditions();
    CudaMicroscopyBridge::VerifyFFTShift(m_Axes, TInputImage::ImageDimension);
  }

  void
  EnlargeOutputRequestedRegion(DataObject * output) override
  {
    output->SetRequestedRegionToLargestPossibleRegion();
  }

  void
  Run(CudaMicroscopyBridge::Context & context) override
  {
    CudaMicroscopyBridge::FFTShift(context, m_Axes, m_Inverse, this->GetInput(), this->GetOutput());
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    using namespace print_helper;
    Superclass::PrintSelf(os, indent);
    os << indent << "Inverse: " << (m_Inverse ? "On" : "Off") << '\n';
    os << indent << "Axes: " << m_Axes << '\n';
  }

private:
  bool                      m_Inverse{ false };
  std::vector<unsigned int> m_Axes;
};
} // namespace itk

#endif
