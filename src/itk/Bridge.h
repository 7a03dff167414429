// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/AnyView.h"
#include "core/Context.h"
#include "core/Pieces.h"
#include "itkCudaMicroscopyBridge.h"

/** What the code behind every filter shares: from ITK's types to the operations', and back. */
namespace itk::CudaMicroscopyBridge
{
namespace cm = cudamicroscopy;

inline cm::Extent
ExtentOf(const ImageRegion<3> & region)
{
  return { static_cast<cm::Index>(region.GetSize(0)),
           static_cast<cm::Index>(region.GetSize(1)),
           static_cast<cm::Index>(region.GetSize(2)) };
}

/** Where a region starts within another. */
inline cm::Offset
OffsetOf(const ImageRegion<3> & region, const ImageRegion<3> & within)
{
  const auto offset = region.GetIndex() - within.GetIndex();
  return { offset[0], offset[1], offset[2] };
}

/** A region of an input, always in host memory, until another of that image is asked for. Only the thread that runs the
 * filter may ask for views. */
cm::AnyConstView
HostView(const Pixels & pixels, const ImageRegion<3> & region);

/** A region of an input, for an operation's entry point: it may be on the device. */
cm::AnyConstView
NearestView(const Pixels & pixels, const ImageRegion<3> & region);

/** The requested region of an input, for an operation's entry point: it may be on the device. */
cm::AnyConstView
InputView(const Pixels & pixels);

/** The requested region of an output, for an entry point to fill: it may be on the device. */
cm::AnyView
OutputView(const Pixels & pixels);

/** The output's requested region, and the input for it out to the halo. Either may be on the device. */
cm::Neighborhood
NeighborhoodOf(const Pixels & input, const Pixels & output, const Size<3> & halo);

/** Rethrows the exception being handled as an itk::ExceptionObject with the same message. */
[[noreturn]] void
RethrowAsItk();

/** Calls code that may throw the operations' errors. Execute does this already for what it runs. */
template <typename TCode>
auto
Guarded(const TCode & code)
{
  try
  {
    return code();
  }
  catch (...)
  {
    RethrowAsItk();
  }
}
} // namespace itk::CudaMicroscopyBridge
