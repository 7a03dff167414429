// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Executor.h"
#include "core/Maths.h"

#include <algorithm>

/** Reductions whose results the host waits for. */
namespace cudamicroscopy
{
/** Reduce, with a result for each slice. */
template <typename TExecutor, typename T, typename TCombine, typename TMap>
std::vector<T>
SliceTotals(TExecutor & executor, Extent size, T identity, TCombine combine, const TMap & map)
{
  const auto results = executor.template Allocate<T>({ size.z });
  Reduce(executor, size, View<T>(results), identity, combine, map);
  return executor.ToVector(results);
}

/** The same for one slice. */
template <typename TExecutor, typename T, typename TCombine, typename TMap>
T
Total(TExecutor & executor, Extent size, T identity, TCombine combine, const TMap & map)
{
  return SliceTotals(executor, size, identity, combine, map).front();
}

/** 1 for NaN and the infinities, and otherwise 0. */
template <typename T>
HOST_DEVICE int
Flaw(T value)
{
  return IsFinite(value) ? 0 : 1;
}

/** How many slices come before the first in which flaw(x, y, z) is ever 1. */
template <typename TExecutor, typename TMap>
Index
FlawlessSlices(TExecutor & executor, Extent size, const TMap & flaw)
{
  const std::vector<int> flaws = SliceTotals(executor, size, 0, Maximum{}, flaw);
  return std::find(flaws.begin(), flaws.end(), 1) - flaws.begin();
}
} // namespace cudamicroscopy
