// SPDX-License-Identifier: Apache-2.0
#ifndef itkAcceleratedImageFilter_h
#define itkAcceleratedImageFilter_h

#include "itkCudaMicroscopyBridge.h"
#include "itkCudaMicroscopyRuntime.h"
#include "itkImageToImageFilter.h"

namespace itk
{
/** \class AcceleratedImageFilter
 * \brief The base of every CudaMicroscopy filter: it runs on the GPU or the CPU, between ordinary images.
 *
 * Where one such filter feeds another on the same GPU, the pixels stay there during an Update(). The image between
 * them is still written, unless its ReleaseDataFlag is on. DevicePixelContainer shows how to use memory that
 * is on the GPU already.
 * \ingroup CudaMicroscopy
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT AcceleratedImageFilter : public ImageToImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AcceleratedImageFilter);

  using Self = AcceleratedImageFilter;
  using Superclass = ImageToImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(AcceleratedImageFilter);

  /** Where to compute. The default is what the environment variable CUDA_MICROSCOPY_BACKEND says, or else Auto.
   * CUDA on a machine that lacks it is an error. Auto takes the CPU, with a warning, if the GPU cannot do the job. */
  itkSetMacro(Backend, CudaMicroscopyEnums::Backend);
  itkGetConstMacro(Backend, CudaMicroscopyEnums::Backend);

  /** Where the last run computed; Auto before the first. */
  itkGetConstMacro(BackendUsed, CudaMicroscopyEnums::Backend);

  /** Which GPU to use, counted from 0. */
  itkSetMacro(DeviceIndex, unsigned int);
  itkGetConstMacro(DeviceIndex, unsigned int);

  /** The most GPU memory to use, in bytes; 0, the default, allows all that is free. Larger jobs run in pieces. */
  itkSetMacro(DeviceMemoryLimit, SizeValueType);
  itkGetConstMacro(DeviceMemoryLimit, SizeValueType);

  void
  UpdateOutputData(DataObject * output) override
  {
    CudaMicroscopyBridge::Update(*this,
                                 CudaMicroscopyBridge::PlacementOf(*this, this->GetInput(), this->GetOutput()),
                                 [&] { Superclass::UpdateOutputData(output); });
  }

protected:
  AcceleratedImageFilter() = default;
  ~AcceleratedImageFilter() override = default;

  /** Fills the allocated output, by one call into the compiled library. Pixels may be on the device, so it reaches
   * them through CudaMicroscopyBridge::Pixels alone. */
  virtual void
  Run(CudaMicroscopyBridge::Context & context) = 0;

  /** The whole of GenerateInputRequestedRegion() for a filter that reads this far to each side of a pixel. */
  void
  RequestPaddedRegion(const typename TInputImage::SizeType & halo)
  {
    auto * const input = const_cast<TInputImage *>(this->GetInput());
    auto         region = this->GetOutput()->GetRequestedRegion();
    region.PadByRadius(halo);
    // A request outside the image stays as it is, for the pipeline to refuse.
    region.Crop(input->GetLargestPossibleRegion());
    input->SetRequestedRegion(region);
  }

  void
  GenerateData() final
  {
    this->AllocateOutputs();
    m_BackendUsed =
      CudaMicroscopyBridge::Execute(*this,
                                    CudaMicroscopyBridge::PlacementOf(*this, this->GetInput(), this->GetOutput()),
                                    [this](CudaMicroscopyBridge::Context & context) { this->Run(context); });
  }

  void
  PrepareOutputs() override
  {
    // Releasing the output would part it from the caller's memory on the GPU.
    if (CudaMicroscopyBridge::DeviceContainerOf(this->GetOutput()) == nullptr)
    {
      Superclass::PrepareOutputs();
    }
  }

  void
  AllocateOutputs() override
  {
    CudaMicroscopyBridge::Allocate(*this->GetOutput());
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Backend: " << m_Backend << '\n';
    os << indent << "BackendUsed: " << m_BackendUsed << '\n';
    os << indent << "DeviceIndex: " << m_DeviceIndex << '\n';
    os << indent << "DeviceMemoryLimit: " << m_DeviceMemoryLimit << '\n';
  }

private:
  CudaMicroscopyEnums::Backend m_Backend{ CudaMicroscopyRuntime::GetDefaultBackend() };
  CudaMicroscopyEnums::Backend m_BackendUsed{ CudaMicroscopyEnums::Backend::Auto };
  unsigned int                 m_DeviceIndex{ 0 };
  SizeValueType                m_DeviceMemoryLimit{ 0 };
};
} // namespace itk

#endif
