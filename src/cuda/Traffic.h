// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/View.h"

#include <atomic>

namespace cudamicroscopy::cuda
{
/** The bytes that have crossed the link since the program started. */
inline std::atomic<Index> uploadedBytes{ 0 };
inline std::atomic<Index> downloadedBytes{ 0 };
} // namespace cudamicroscopy::cuda
