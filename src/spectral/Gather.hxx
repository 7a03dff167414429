// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "spectral/Slabs.h"

namespace cudamicroscopy::spectral
{
template <typename T, typename TPixel>
HOST_DEVICE T
ValueAt(const std::byte * row, Index x)
{
  return static_cast<T>(reinterpret_cast<const TPixel *>(row)[x]);
}

/** Real pixels of any type as T, in the executor's Home(). Copies only what it must. */
template <typename T, typename TExecutor>
Array<const T>
Gather(TExecutor & executor, const AnyConstView & input)
{
  if (input.type == PixelTypeOf<T>)
  {
    return executor.Fetch(input.As<T>());
  }
  const auto                  fetched = executor.Fetch(BytesOf(input));
  const auto                  converted = executor.template Allocate<T>(input.size);
  const View<const std::byte> from = fetched;
  const View<T>               to = converted;
  const PixelType             type = input.type;
  ForEach(executor, to.size, [=] HOST_DEVICE(Index x, Index y, Index z) {
    const std::byte * const row = &from(0, y, z);
    to(x, y, z) = type == PixelType::UInt8    ? ValueAt<T, std::uint8_t>(row, x)
                  : type == PixelType::Int8   ? ValueAt<T, std::int8_t>(row, x)
                  : type == PixelType::UInt16 ? ValueAt<T, std::uint16_t>(row, x)
                  : type == PixelType::Int16  ? ValueAt<T, std::int16_t>(row, x)
                  : type == PixelType::UInt32 ? ValueAt<T, std::uint32_t>(row, x)
                  : type == PixelType::Int32  ? ValueAt<T, std::int32_t>(row, x)
                  : type == PixelType::Float  ? ValueAt<T, float>(row, x)
                                              : ValueAt<T, double>(row, x);
  });
  return { to, converted.owner };
}
} // namespace cudamicroscopy::spectral
