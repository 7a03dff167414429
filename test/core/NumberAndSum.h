// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Maths.h"
#include "core/View.h"

namespace cudamicroscopy::test
{
/** Writes each pixel's position in the array, then sums each slice. */
template <typename TExecutor>
std::vector<Index>
NumberAndSum(TExecutor & executor, Extent size);
} // namespace cudamicroscopy::test
