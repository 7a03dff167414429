// SPDX-License-Identifier: Apache-2.0
#include "itk/Bridge.h"
#include "itkFrameGeometryBridge.h"

namespace itk::CudaMicroscopyBridge
{
FrameGeometry
GeometryOf(const ImageBase<2> & image)
{
  FrameGeometry geometry{ Widen(image.GetLargestPossibleRegion()) };
  for (const unsigned int axis : { 0, 1 })
  {
    geometry.Spacing[axis] = image.GetSpacing()[axis];
    geometry.Origin[axis] = image.GetOrigin()[axis];
    std::copy_n(image.GetDirection()[axis], 2, geometry.Direction[axis]);
  }
  return geometry;
}

FrameGeometry
GeometryOf(const ImageBase<3> & image)
{
  return { image.GetLargestPossibleRegion(), image.GetSpacing(), image.GetOrigin(), image.GetDirection() };
}

void
SetGeometry(const FrameGeometry & geometry, ImageBase<2> & image)
{
  Guarded([&] {
    cm::Require(geometry.Region.GetSize(2) == 1,
                "The result has ",
                geometry.Region.GetSize(2),
                " planes, but the output image is 2-D; use a 3-D one.");
  });
  image.SetLargestPossibleRegion(geometry.Region.Slice(2));
  image.SetSpacing(geometry.Spacing.data());
  image.SetOrigin(geometry.Origin.data());
  // A stack tilted out of the plane gives no direction.
  auto direction = Matrix<double, 2, 2>::GetIdentity();
  if (std::abs(geometry.Direction(2, 2)) > 0.999)
  {
    std::copy_n(geometry.Direction[0], 2, direction[0]);
    std::copy_n(geometry.Direction[1], 2, direction[1]);
  }
  image.SetDirection(Matrix<double, 2, 2>(direction));
}

void
SetGeometry(const FrameGeometry & geometry, ImageBase<3> & image)
{
  image.SetLargestPossibleRegion(geometry.Region);
  image.SetSpacing(geometry.Spacing);
  image.SetOrigin(geometry.Origin);
  image.SetDirection(geometry.Direction);
}
} // namespace itk::CudaMicroscopyBridge
