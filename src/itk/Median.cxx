// SPDX-License-Identifier: Apache-2.0
#include "median/Median.h"

#include "core/AnyPixel.h"
#include "cpu/Executor.h"
#include "itk/Bridge.h"
#include "itk/Enums.h"
#include "itkCudaMedianBridge.h"

namespace itk
{
std::ostream &
operator<<(std::ostream & out, CudaMedianEnums::Border value)
{
  return CudaMicroscopyBridge::PrintEnum(
    out, value, "CudaMedianEnums::Border", { "Extend", "Zero", "Shrink", "Discard", "Reflect", "Mirror", "Wrap" });
}

std::ostream &
operator<<(std::ostream & out, CudaMedianEnums::Shape value)
{
  return CudaMicroscopyBridge::PrintEnum(out, value, "CudaMedianEnums::Shape", { "Box", "Disc" });
}

namespace CudaMicroscopyBridge
{
struct WrappedPiece
{
  /** Reaches beyond the image along the axes that the piece's padded region does not span. */
  ImageRegion<3>       region;
  cm::Array<std::byte> bytes;

  /** Copies in pixels that stand at this part of the region. */
  void
  Fill(const ImageRegion<3> & part, const cm::AnyConstView & pixels) const
  {
    cm::Offset start = OffsetOf(part, region);
    start.x *= cm::SizeOf(pixels.type);
    cm::cpu::Executor(1).Copy(BytesOf(pixels), bytes.Crop(start, BytesOf(pixels).size));
  }
};

namespace
{
static_assert(static_cast<int>(CudaMedianEnums::Border::Wrap) == static_cast<int>(cm::median::Border::Wrap) &&
              static_cast<int>(CudaMedianEnums::Shape::Disc) == static_cast<int>(cm::median::Shape::Disc));

cm::median::Parameters
ParametersOf(const MedianSettings & settings)
{
  // A negative number given to the unsigned setter comes back as itself.
  const auto along = [&](unsigned int axis) { return static_cast<cm::Index>(settings.Radius[axis]); };
  return { { along(0), along(1), along(2) },
           static_cast<cm::median::Border>(settings.Border),
           static_cast<cm::median::Shape>(settings.Shape) };
}

/** All that the windows of a region cover, but only the image itself along the axes where they cover all of that. */
ImageRegion<3>
Covered(ImageRegion<3> region, const Size<3> & radius, const ImageRegion<3> & whole)
{
  region.PadByRadius(radius);
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    if (region.GetIndex(axis) <= whole.GetIndex(axis) && region.GetUpperIndex()[axis] >= whole.GetUpperIndex()[axis])
    {
      region.SetIndex(axis, whole.GetIndex(axis));
      region.SetSize(axis, whole.GetSize(axis));
    }
  }
  return region;
}
} // namespace

void
VerifyMedian(const MedianSettings & settings)
{
  Guarded([&] { cm::median::Validate(ParametersOf(settings)); });
}

std::shared_ptr<WrappedPiece>
FetchFarSides(const MedianSettings & settings,
              const ImageRegion<3> & wanted,
              const ImageRegion<3> & whole,
              const Fetch &          fetch)
{
  const ImageRegion<3> covered = Covered(wanted, settings.Radius, whole);
  if (settings.Border != CudaMedianEnums::Border::Wrap || !whole.IsInside(wanted) || whole.IsInside(covered))
  {
    return nullptr;
  }
  return Guarded([&] {
    auto piece = std::make_shared<WrappedPiece>(WrappedPiece{ covered, {} });
    // A window that does not span an axis is shorter than it to each side, so it ends within the next period.
    for (int neighbour = 0; neighbour < 27; ++neighbour)
    {
      const cm::Extent period = ExtentOf(whole);
      const Offset<3>  shift{
        { (neighbour % 3 - 1) * period.x, (neighbour / 3 % 3 - 1) * period.y, (neighbour / 9 - 1) * period.z }
      };
      ImageRegion<3> part(whole.GetIndex() + shift, whole.GetSize());
      if (part != whole && part.Crop(covered))
      {
        const ImageRegion<3> source(part.GetIndex() - shift, part.GetSize());
        const auto           pixels = HostView(fetch(source), source);
        if (!piece->bytes.owner)
        {
          const cm::Extent size = ExtentOf(covered);
          piece->bytes = cm::cpu::Executor(1).Allocate<std::byte>({ size.x * cm::SizeOf(pixels.type), size.y, size.z });
        }
        piece->Fill(part, pixels);
      }
    }
    return piece;
  });
}

void
Median(Context &              context,
       const MedianSettings & settings,
       const Pixels &         input,
       const WrappedPiece *   wrapped,
       const Pixels &         output)
{
  cm::Neighborhood pixels = NeighborhoodOf(input, output, settings.Radius);
  if (wrapped != nullptr)
  {
    ImageRegion<3> inside = wrapped->region;
    inside.Crop(input.Whole);
    wrapped->Fill(inside, HostView(input, inside));
    pixels.input = Relocated(pixels.input, wrapped->bytes);
    pixels.input.size = ExtentOf(wrapped->region);
    pixels.start = OffsetOf(output.Requested, wrapped->region);
  }
  cm::median::Median(context, ParametersOf(settings), pixels);
}
} // namespace CudaMicroscopyBridge
} // namespace itk
