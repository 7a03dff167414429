// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaMedianBridge_h
#define itkCudaMedianBridge_h

#include "itkCudaMedianEnums.h"
#include "itkCudaMicroscopyBridge.h"

/** The compiled part of CudaMedianImageFilter. Not public. */
namespace itk::CudaMicroscopyBridge
{
struct MedianSettings
{
  Size<3>                 Radius;
  CudaMedianEnums::Border Border;
};

CudaMicroscopy_EXPORT void
VerifyMedian(const MedianSettings & settings);

CudaMicroscopy_EXPORT void
Median(Context & context, const MedianSettings & settings, const Pixels & input, const Pixels & output);
} // namespace itk::CudaMicroscopyBridge

#endif
