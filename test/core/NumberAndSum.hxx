// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/NumberAndSum.h"

namespace cudamicroscopy::test
{
template <typename TExecutor>
std::vector<Index>
NumberAndSum(TExecutor & executor, Extent size)
{
  const auto        array = executor.template AllocateZeros<Index>(size);
  const auto        sums = executor.template Allocate<Index>({ size.z });
  const View<Index> numbers = array;
  ForEach(
    executor, size, [=] HOST_DEVICE(Index x, Index y, Index z) { numbers(x, y, z) += (z * size.y + y) * size.x + x; });
  Reduce(executor, size, View<Index>(sums), Index{ 0 }, Sum{}, [=] HOST_DEVICE(Index x, Index y, Index z) {
    return numbers(x, y, z);
  });
  return executor.ToVector(sums);
}
} // namespace cudamicroscopy::test
