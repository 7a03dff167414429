// SPDX-License-Identifier: Apache-2.0
#ifndef itkFrameGeometryBridge_h
#define itkFrameGeometryBridge_h

#include "itkCudaMicroscopyBridge.h"

/** Geometry that passes between 2-D and 3-D images. Not public. */
namespace itk::CudaMicroscopyBridge
{
/** The geometry of a frame or a series of them, always in three dimensions. */
struct FrameGeometry
{
  ImageRegion<3>       Region;
  Vector<double, 3>    Spacing{ MakeFilled<Vector<double, 3>>(1) };
  Point<double, 3>     Origin{};
  Matrix<double, 3, 3> Direction{ Matrix<double, 3, 3>::GetIdentity() };
};

CudaMicroscopy_EXPORT FrameGeometry
GeometryOf(const ImageBase<2> & image);
CudaMicroscopy_EXPORT FrameGeometry
GeometryOf(const ImageBase<3> & image);
CudaMicroscopy_EXPORT void
SetGeometry(const FrameGeometry & geometry, ImageBase<2> & image);
CudaMicroscopy_EXPORT void
SetGeometry(const FrameGeometry & geometry, ImageBase<3> & image);
} // namespace itk::CudaMicroscopyBridge

#endif
