// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Portable.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

namespace cudamicroscopy
{
using Index = std::int64_t;

/** A size in columns, rows and slices. */
struct Extent
{
  Index x = 1;
  Index y = 1;
  Index z = 1;

  HOST_DEVICE constexpr Index
  Count() const
  {
    return x * y * z;
  }

  constexpr bool
  operator==(const Extent & other) const
  {
    return x == other.x && y == other.y && z == other.z;
  }
};

struct Offset
{
  Index x = 0;
  Index y = 0;
  Index z = 0;
};

enum class Memory
{
  Host,
  Device
};

/** Borrowed pixels in up to three dimensions. Columns are adjacent; strides count elements. */
template <typename T>
struct View
{
  T *    data = nullptr;
  Extent size{ 0, 0, 0 };
  Index  rowStride = 0;
  Index  sliceStride = 0;
  Memory memory = Memory::Host;

  HOST_DEVICE T &
  operator()(Index x, Index y = 0, Index z = 0) const
  {
    return data[z * sliceStride + y * rowStride + x];
  }

  template <typename U = T, typename = std::enable_if_t<!std::is_const_v<U>>>
  HOST_DEVICE operator View<const U>() const
  {
    return { data, size, rowStride, sliceStride, memory };
  }

  HOST_DEVICE View
  Crop(Offset start, Extent extent) const
  {
    return { &(*this)(start.x, start.y, start.z), extent, rowStride, sliceStride, memory };
  }

  HOST_DEVICE View
  Slices(Index first, Index count) const
  {
    return Crop({ 0, 0, first }, { size.x, size.y, count });
  }

  bool
  IsDense() const
  {
    return (size.y == 1 || rowStride == size.x) && (size.z == 1 || sliceStride == size.x * size.y);
  }
};

template <typename T>
View<T>
DenseView(T * data, Extent size, Memory memory = Memory::Host)
{
  return { data, size, size.x, size.x * size.y, memory };
}

template <typename T>
View<T>
ViewOf(std::vector<T> & values)
{
  return DenseView(values.data(), { static_cast<Index>(values.size()) });
}

template <typename T>
View<const T>
ViewOf(const std::vector<T> & values)
{
  return DenseView(values.data(), { static_cast<Index>(values.size()) });
}

/** The same memory with one element a byte. */
template <typename T>
auto
BytesOf(const View<T> & view)
{
  using Byte = std::conditional_t<std::is_const_v<T>, const std::byte, std::byte>;
  constexpr Index width = sizeof(T);
  return View<Byte>{ reinterpret_cast<Byte *>(view.data),
                     { view.size.x * width, view.size.y, view.size.z },
                     view.rowStride * width,
                     view.sliceStride * width,
                     view.memory };
}

/** A view that keeps its memory alive. Loop bodies capture the plain View. */
template <typename T>
struct Array : View<T>
{
  std::shared_ptr<void> owner;
};
} // namespace cudamicroscopy
