// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaMicroscopyBridge_h
#define itkCudaMicroscopyBridge_h

#include "itkCudaMicroscopyEnums.h"
#include "itkDevicePixelContainer.h"
#include "itkPrintHelper.h"
#include "itkProcessObject.h"

#include <complex>
#include <functional>
#include <optional>

namespace cudamicroscopy
{
struct Context;
}

/** What lets the filter templates stay thin over compiled code. Not public: it may change in any release. */
namespace itk::CudaMicroscopyBridge
{
using Context = cudamicroscopy::Context;

/** A region of up to three dimensions as one of three. */
template <unsigned int VDimension>
ImageRegion<3>
Widen(const ImageRegion<VDimension> & region)
{
  static_assert(VDimension <= 3, "CudaMicroscopy takes images of up to three dimensions");
  ImageRegion<3> wide(Size<3>::Filled(1));
  for (unsigned int axis = 0; axis < VDimension; ++axis)
  {
    wide.SetIndex(axis, region.GetIndex(axis));
    wide.SetSize(axis, region.GetSize(axis));
  }
  return wide;
}

/** A radius of up to three dimensions as one of three. */
template <unsigned int VDimension>
Size<3>
Widen(const Size<VDimension> & radius)
{
  static_assert(VDimension <= 3, "CudaMicroscopy takes images of up to three dimensions");
  Size<3> wide{};
  std::copy_n(radius.begin(), VDimension, wide.begin());
  return wide;
}

/** Null unless the caller has given the image memory on the GPU. */
template <typename TImage>
auto *
DeviceContainerOf(const TImage * image)
{
  return DevicePixelContainer<typename TImage::PixelType>::Of(image);
}

/** An image's pixels, with its type and dimension known only at run time. */
struct Pixels
{
  /** Reads through GetBufferPointer(), which makes subclasses that keep their pixels elsewhere bring them. */
  template <typename TImage>
  Pixels(const TImage * image)
    : Image(image)
    , Buffer(const_cast<typename TImage::PixelType *>(image->GetBufferPointer()))
    , DeviceBuffer(DeviceContainerOf(image) != nullptr ? DeviceContainerOf(image)->GetDevicePointer() : nullptr)
    , Kind(KindOf(image->GetBufferPointer()))
    , Bytes(sizeof(typename TImage::PixelType))
    , Whole(Widen(image->GetLargestPossibleRegion()))
    , Buffered(Widen(image->GetBufferedRegion()))
    , Requested(Widen(image->GetRequestedRegion()))
  {}

  const DataObject * Image;
  void *             Buffer;
  void *             DeviceBuffer; // in place of Buffer
  char               Kind;         // as in NumPy: u, i, f or c
  unsigned int       Bytes;
  ImageRegion<3>     Whole;
  ImageRegion<3>     Buffered;
  ImageRegion<3>     Requested;

private:
  template <typename T>
  static constexpr char
  KindOf(const T *)
  {
    static_assert(std::is_arithmetic_v<T>, "CudaMicroscopy takes scalar and complex pixels");
    return std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 'i' : 'u';
  }

  template <typename T>
  static constexpr char
  KindOf(const std::complex<T> *)
  {
    return 'c';
  }
};

template <typename TImage>
std::optional<Pixels>
PixelsIfGiven(const TImage * image)
{
  return image != nullptr ? std::optional<Pixels>(image) : std::nullopt;
}

/** Returns pixels that hold the region it is given. Filters read their samples of a whole image through this. */
using Fetch = std::function<Pixels(const ImageRegion<3> &)>;

/** Fetches from an input's buffer, or with pull, by asking the pipeline for each region. */
template <typename TImage>
Fetch
FetchFrom(const TImage * image, bool pull)
{
  return [input = const_cast<TImage *>(image), pull](const ImageRegion<3> & wanted) {
    if (pull)
    {
      typename TImage::RegionType region;
      for (unsigned int axis = 0; axis < TImage::ImageDimension; ++axis)
      {
        region.SetIndex(axis, wanted.GetIndex(axis));
        region.SetSize(axis, wanted.GetSize(axis));
      }
      input->SetRequestedRegion(region);
      input->PropagateRequestedRegion();
      input->UpdateOutputData();
    }
    return Pixels(input);
  };
}

struct Placement
{
  CudaMicroscopyEnums::Backend Backend;
  unsigned int                 DeviceIndex;
  SizeValueType                DeviceMemoryLimit;
  /** That of any image on the GPU. */
  std::optional<void *> Stream{};
};

template <typename TFilter, typename... TImages>
Placement
PlacementOf(const TFilter & filter, const TImages *... images)
{
  Placement  placement{ filter.GetBackend(), filter.GetDeviceIndex(), filter.GetDeviceMemoryLimit() };
  const auto follow = [&](const auto * container) {
    placement.Stream = container != nullptr ? container->GetStream() : placement.Stream;
  };
  (follow(DeviceContainerOf(images)), ...);
  return placement;
}

/** Calls update, which brings the filter's inputs up to date and runs it. Meanwhile one of our filters directly before
 * it may leave its output on the device. */
CudaMicroscopy_EXPORT void
Update(ProcessObject & filter, const Placement & placement, const std::function<void()> & update);

/** Runs a job with the filter's threads, progress and abort, and returns the back end that it used. */
CudaMicroscopy_EXPORT CudaMicroscopyEnums::Backend
Execute(ProcessObject & filter, const Placement & placement, const std::function<void(Context &)> & job);

/** Has Execute() pass every job to runner, to be called there. Python's lets other threads go on meanwhile. */
using JobRunner = void (*)(const std::function<void()> & job);
CudaMicroscopy_EXPORT void
SetJobRunner(JobRunner runner);

/** Untouched memory for an output, to be freed with delete[]. Refuses more than the machine has. */
CudaMicroscopy_EXPORT void *
AllocateOutput(const ImageRegion<3> & region, unsigned int pixelBytes);

/** Image::Allocate for the requested region, but without clearing complex pixels on one thread. */
template <typename TImage>
void
Allocate(TImage & image)
{
  using PixelType = typename TImage::PixelType;
  const auto region = image.GetRequestedRegion();
  if (DeviceContainerOf(&image) != nullptr)
  {
    return;
  }
  if (image.GetPixelContainer()->Capacity() < region.GetNumberOfPixels())
  {
    image.GetPixelContainer()->Initialize();
    image.GetPixelContainer()->SetImportPointer(
      static_cast<PixelType *>(AllocateOutput(Widen(region), sizeof(PixelType))), region.GetNumberOfPixels(), true);
  }
  image.SetBufferedRegion(region);
  image.Allocate();
}
} // namespace itk::CudaMicroscopyBridge

#endif
