// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/AnyView.h"
#include "core/Saturate.h"

/** Work on views whose pixel type is known at run time, so that a loop is compiled once for all types. */
namespace cudamicroscopy
{
constexpr bool
IsComplex(PixelType type)
{
  return type == PixelType::ComplexFloat || type == PixelType::ComplexDouble;
}

/** Calls the visitor with a typed pointer to a pixel of a real image. */
template <typename TVoid, typename TVisitor>
HOST_DEVICE void
VisitPixel(const BasicAnyView<TVoid> & view, Index x, Index y, Index z, const TVisitor & visitor)
{
  const auto as = [&](auto type) {
    using Pixel = typename BasicAnyView<TVoid>::template Qualified<decltype(type)>;
    visitor(static_cast<Pixel *>(view.data) + (z * view.sliceStride + y * view.rowStride + x));
  };
  switch (view.type)
  {
    case PixelType::UInt8:
      return as(std::uint8_t{});
    case PixelType::Int8:
      return as(std::int8_t{});
    case PixelType::UInt16:
      return as(std::uint16_t{});
    case PixelType::Int16:
      return as(std::int16_t{});
    case PixelType::UInt32:
      return as(std::uint32_t{});
    case PixelType::Int32:
      return as(std::int32_t{});
    case PixelType::Float:
      return as(float{});
    default:
      return as(double{});
  }
}

HOST_DEVICE inline double
ReadPixel(const AnyConstView & view, Index x, Index y, Index z)
{
  double value = 0;
  VisitPixel(view, x, y, z, [&](const auto * pixel) { value = static_cast<double>(*pixel); });
  return value;
}

HOST_DEVICE inline void
WritePixel(const AnyView & view, Index x, Index y, Index z, double value)
{
  VisitPixel(view, x, y, z, [&](auto * pixel) { *pixel = Saturate<std::remove_pointer_t<decltype(pixel)>>(value); });
}

/** A view of the model's size and type, over the bytes of a copy of it. */
template <typename TView, typename TByte>
TView
Relocated(TView model, const View<TByte> & bytes)
{
  model.data = bytes.data;
  model.rowStride = bytes.rowStride / SizeOf(model.type);
  model.sliceStride = bytes.sliceStride / SizeOf(model.type);
  model.memory = bytes.memory;
  return model;
}

inline void
RequireReal(PixelType type)
{
  Require(!IsComplex(type), "The image is complex; give a real one, such as its amplitude.");
}
} // namespace cudamicroscopy
