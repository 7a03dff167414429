// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Complex.h"
#include "core/Error.h"
#include "core/View.h"

namespace cudamicroscopy
{
enum class PixelType
{
  UInt8,
  Int8,
  UInt16,
  Int16,
  UInt32,
  Int32,
  Float,
  Double,
  ComplexFloat,
  ComplexDouble
};

namespace detail
{
template <typename T, typename... TList>
constexpr int
PositionIn()
{
  static_assert((std::is_same_v<T, TList> || ...), "Not a pixel type");
  int position = 0;
  static_cast<void>(((std::is_same_v<T, TList> || (++position, false)) || ...));
  return position;
}
} // namespace detail

template <typename T>
constexpr auto PixelTypeOf = static_cast<PixelType>(detail::PositionIn<std::remove_const_t<T>,
                                                                       std::uint8_t,
                                                                       std::int8_t,
                                                                       std::uint16_t,
                                                                       std::int16_t,
                                                                       std::uint32_t,
                                                                       std::int32_t,
                                                                       float,
                                                                       double,
                                                                       ComplexFloat,
                                                                       ComplexDouble>());

HOST_DEVICE constexpr Index
SizeOf(PixelType type)
{
  constexpr Index sizes[] = { 1, 1, 2, 2, 4, 4, 4, 8, 8, 16 };
  return sizes[static_cast<int>(type)];
}

constexpr const char *
NameOf(PixelType type)
{
  constexpr const char * names[] = { "uint8", "int8",  "uint16", "int16",         "uint32",
                                     "int32", "float", "double", "complex float", "complex double" };
  return names[static_cast<int>(type)];
}

/** A View whose pixel type is known at run time, which keeps entry points free of templates. */
template <typename TVoid>
struct BasicAnyView
{
  template <typename T>
  using Qualified = std::conditional_t<std::is_const_v<TVoid>, const T, T>;

  TVoid *   data = nullptr;
  PixelType type = PixelType::Float;
  Extent    size{ 0, 0, 0 };
  Index     rowStride = 0;
  Index     sliceStride = 0;
  Memory    memory = Memory::Host;

  BasicAnyView() = default;

  template <typename T>
  BasicAnyView(const View<T> & view)
    : data(view.data)
    , type(PixelTypeOf<T>)
    , size(view.size)
    , rowStride(view.rowStride)
    , sliceStride(view.sliceStride)
    , memory(view.memory)
  {}

  template <typename TOther, typename = std::enable_if_t<std::is_same_v<const TOther, TVoid>>>
  BasicAnyView(const BasicAnyView<TOther> & view)
    : data(view.data)
    , type(view.type)
    , size(view.size)
    , rowStride(view.rowStride)
    , sliceStride(view.sliceStride)
    , memory(view.memory)
  {}

  template <typename T>
  View<Qualified<T>>
  As() const
  {
    Require(type == PixelTypeOf<T>,
            "Expected ",
            NameOf(PixelTypeOf<T>),
            " pixels but got ",
            NameOf(type),
            "; convert the image first.");
    return { static_cast<Qualified<T> *>(data), size, rowStride, sliceStride, memory };
  }

  /** Calls the visitor with the typed View, if the type is one of those listed. */
  template <typename... TPixels, typename TVisitor>
  void
  Visit(TVisitor && visitor) const
  {
    const bool known = ((type == PixelTypeOf<TPixels> && (visitor(As<TPixels>()), true)) || ...);
    Require(known, "This operation does not take ", NameOf(type), " pixels; convert the image first.");
  }

  BasicAnyView
  Crop(Offset start, Extent extent) const
  {
    BasicAnyView part = *this;
    part.data = static_cast<Qualified<std::byte> *>(data) +
                (start.z * sliceStride + start.y * rowStride + start.x) * SizeOf(type);
    part.size = extent;
    return part;
  }

  Index
  Bytes() const
  {
    return size.Count() * SizeOf(type);
  }
};

template <typename TVoid>
auto
BytesOf(const BasicAnyView<TVoid> & view)
{
  using Byte = typename BasicAnyView<TVoid>::template Qualified<std::byte>;
  const Index width = SizeOf(view.type);
  return View<Byte>{ static_cast<Byte *>(view.data),
                     { view.size.x * width, view.size.y, view.size.z },
                     view.rowStride * width,
                     view.sliceStride * width,
                     view.memory };
}

using AnyView = BasicAnyView<void>;
using AnyConstView = BasicAnyView<const void>;
} // namespace cudamicroscopy
