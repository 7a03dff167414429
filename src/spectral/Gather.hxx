// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "spectral/Slabs.h"

namespace cudamicroscopy::spectral
{
/** Real pixels of any type as T, in the executor's Home(). Copies only what it must. */
template <typename T, typename TExecutor>
Array<const T>
Gather(TExecutor & executor, const AnyConstView & input)
{
  if (input.type == PixelTypeOf<T>)
  {
    return executor.Fetch(input.As<T>());
  }
  const auto         fetched = executor.Fetch(BytesOf(input));
  const auto         converted = executor.template Allocate<T>(input.size);
  const AnyConstView from = Relocated(input, fetched);
  const View<T>      to = converted;
  ForEach(executor, to.size, [=] HOST_DEVICE(Index x, Index y, Index z) {
    VisitPixel(from, x, y, z, [&](const auto * pixel) { to(x, y, z) = static_cast<T>(*pixel); });
  });
  return { to, converted.owner };
}
} // namespace cudamicroscopy::spectral
