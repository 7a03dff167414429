// SPDX-License-Identifier: Apache-2.0
#include "median/Median.h"

#include "itk/Bridge.h"
#include "itk/Enums.h"
#include "itkCudaMedianBridge.h"

namespace itk
{
std::ostream &
operator<<(std::ostream & out, CudaMedianEnums::Border value)
{
  return CudaMicroscopyBridge::PrintEnum(
    out, value, "CudaMedianEnums::Border", { "Extend", "Zero", "Shrink", "Discard" });
}

namespace CudaMicroscopyBridge
{
namespace
{
cm::median::Parameters
ParametersOf(const MedianSettings & settings)
{
  // A negative number given to the unsigned setter comes back as itself.
  const auto along = [&](unsigned int axis) { return static_cast<cm::Index>(settings.Radius[axis]); };
  return { { along(0), along(1), along(2) }, static_cast<cm::median::Border>(settings.Border) };
}
} // namespace

void
VerifyMedian(const MedianSettings & settings)
{
  Guarded([&] { cm::median::Validate(ParametersOf(settings)); });
}

void
Median(Context & context, const MedianSettings & settings, const Pixels & input, const Pixels & output)
{
  cm::median::Median(context, ParametersOf(settings), NeighborhoodOf(input, output, settings.Radius));
}
} // namespace CudaMicroscopyBridge
} // namespace itk
