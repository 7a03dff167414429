// SPDX-License-Identifier: Apache-2.0
#ifndef itkDevicePixelContainer_h
#define itkDevicePixelContainer_h

#include "itkImage.h"

#include <optional>

namespace itk
{
/** \class DevicePixelContainer
 * \brief The pixels of an image, in GPU memory that belongs to the caller.
 *
 * ImportDevicePixels() gives an image one. This module's filters then read or write that memory, with no copy on the
 * host. To all other code the image is one that was never allocated.
 *
 * \code
 * auto input = ImageType::New();
 * input->SetRegions(size);
 * itk::ImportDevicePixels(*input, inputOnDevice, stream);
 * filter->SetInput(input);
 * filter->UpdateOutputInformation(); // the output now has its size
 * itk::ImportDevicePixels(*filter->GetOutput(), outputOnDevice, stream);
 * filter->Update();
 * \endcode
 *
 * \ingroup CudaMicroscopy
 */
template <typename TPixel>
class ITK_TEMPLATE_EXPORT DevicePixelContainer : public ImportImageContainer<SizeValueType, TPixel>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(DevicePixelContainer);

  using Self = DevicePixelContainer;
  using Superclass = ImportImageContainer<SizeValueType, TPixel>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(DevicePixelContainer);

  static Pointer
  New(TPixel * pixels, std::optional<void *> stream)
  {
    Pointer container = new Self(pixels, stream);
    container->UnRegister();
    return container;
  }

  /** That of an image; null if the image is null or on the host. */
  template <typename TImage>
  static const Self *
  Of(const TImage * image)
  {
    return image != nullptr ? dynamic_cast<const Self *>(image->GetPixelContainer()) : nullptr;
  }

  TPixel *
  GetDevicePointer() const
  {
    return m_DevicePointer;
  }

  std::optional<void *>
  GetStream() const
  {
    return m_Stream;
  }

protected:
  DevicePixelContainer(TPixel * pixels, std::optional<void *> stream)
    : m_DevicePointer(pixels)
    , m_Stream(stream)
  {}
  ~DevicePixelContainer() override = default;

private:
  TPixel *              m_DevicePointer;
  std::optional<void *> m_Stream;
};

/** Has a filter's input or output keep its largest possible region in this dense memory, on the GPU of the filter's
 * DeviceIndex, until the image is released or imported again. Import an input again, or call its Modified(), when the
 * memory changes.
 *
 * With a cudaStream_t, which must be the same for all of a filter's images, the work is ordered on it and may still be
 * in flight when Update() returns. Without one, the inputs must be ready, and Update() waits for the result. */
template <typename TImage>
void
ImportDevicePixels(TImage &                           image,
                   const typename TImage::PixelType * pixels,
                   std::optional<void *>              stream = std::nullopt)
{
  using PixelType = typename TImage::PixelType;
  if (image.GetSource())
  {
    image.ReleaseData(); // so that the next update fills the new memory
  }
  image.SetBufferedRegion(image.GetLargestPossibleRegion());
  image.SetPixelContainer(DevicePixelContainer<PixelType>::New(const_cast<PixelType *>(pixels), stream));
}
} // namespace itk

#endif
