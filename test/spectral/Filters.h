// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "itkContinuumSubtractionImageFilter.h"
#include "itkCudaFFTShiftImageFilter.h"
#include "itkFourierShiftImageFilter.h"
#include "itkSpectralDeconvolutionImageFilter.h"
#include "support/Backends.h"
#include "support/Images.h"

namespace cudamicroscopy::test
{
using Cube = itk::Image<float, 3>;
using Mask = itk::Image<unsigned char, 3>;
using Continuum = itk::ContinuumSubtractionImageFilter<Cube>;
using Deconvolution = itk::SpectralDeconvolutionImageFilter<Cube>;

inline std::vector<double>
Band(std::size_t slices, double first = 1450, double last = 2450)
{
  std::vector<double> wavelengths(slices);
  for (std::size_t z = 0; z < slices; ++z)
  {
    wavelengths[z] = first + (last - first) * static_cast<double>(z) / static_cast<double>(slices - 1);
  }
  return wavelengths;
}

template <typename TFilter>
auto
Make(ItkBackend backend, const typename TFilter::InputImageType * input)
{
  auto filter = TFilter::New();
  filter->SetBackend(backend);
  filter->SetInput(input);
  return filter;
}

template <typename TPointer>
auto
Result(const TPointer & filter)
{
  filter->UpdateLargestPossibleRegion();
  return PixelsOf(filter->GetOutput());
}
} // namespace cudamicroscopy::test
