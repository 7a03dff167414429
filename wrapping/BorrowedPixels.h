// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "itkImage.h"

#include <complex>

namespace cudamicroscopy::python
{
template <typename TReal, unsigned int VDimension>
void
BorrowIfComplex(itk::DataObject & data, unsigned long long address)
{
  using Pixel = std::complex<TReal>;
  if (auto * image = dynamic_cast<itk::Image<Pixel, VDimension> *>(&data))
  {
    image->GetPixelContainer()->SetImportPointer(reinterpret_cast<Pixel *>(address),
                                                 image->GetBufferedRegion().GetNumberOfPixels());
  }
}

/** Makes a complex image a view of the memory at address, which it does not own. */
inline void
BorrowComplexPixels(itk::DataObject & image, unsigned long long address)
{
  BorrowIfComplex<float, 2>(image, address);
  BorrowIfComplex<float, 3>(image, address);
  BorrowIfComplex<double, 2>(image, address);
  BorrowIfComplex<double, 3>(image, address);
}
} // namespace cudamicroscopy::python
