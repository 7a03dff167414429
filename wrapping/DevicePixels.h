// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "itkDevicePixelContainer.h"
#include "itkProcessObject.h"

#include <complex>

/** ImportDevicePixels for the images that Python has, with addresses as numbers. */
namespace cudamicroscopy::python
{
using Address = unsigned long long;

template <typename TImage>
bool
ImportIf(itk::DataObject & image, Address pixels, Address stream)
{
  auto * const typed = dynamic_cast<TImage *>(&image);
  if (typed != nullptr)
  {
    itk::ImportDevicePixels(
      *typed, reinterpret_cast<typename TImage::PixelType *>(pixels), reinterpret_cast<void *>(stream));
  }
  return typed != nullptr;
}

template <typename... TPixels>
void
ImportAny(itk::DataObject & image, Address pixels, Address stream)
{
  if (!((ImportIf<itk::Image<TPixels, 2>>(image, pixels, stream) ||
         ImportIf<itk::Image<TPixels, 3>>(image, pixels, stream)) ||
        ...))
  {
    itkGenericExceptionMacro("An image of this type cannot be on the GPU.");
  }
}

inline void
ImportDevicePixels(itk::DataObject & image, Address pixels, Address stream)
{
  ImportAny<float, std::complex<float>, unsigned short, unsigned char, short, double, std::complex<double>>(
    image, pixels, stream);
}

/** Runs a filter that has run on the device before, on other memory. Returns false instead if its output would now have
 * another size. */
inline bool
RunAgainOnDevice(itk::ProcessObject & filter, Address input, Address output, Address stream)
{
  itk::DataObject & result = *filter.GetIndexedOutputs().front();
  ImportDevicePixels(*filter.GetIndexedInputs().front(), input, stream);
  filter.UpdateOutputInformation();
  const auto keepsSize = [](const auto * image) {
    return image != nullptr && image->GetLargestPossibleRegion() == image->GetBufferedRegion();
  };
  if (!keepsSize(dynamic_cast<itk::ImageBase<2> *>(&result)) && !keepsSize(dynamic_cast<itk::ImageBase<3> *>(&result)))
  {
    return false;
  }
  ImportDevicePixels(result, output, stream);
  filter.UpdateLargestPossibleRegion();
  return true;
}
} // namespace cudamicroscopy::python
