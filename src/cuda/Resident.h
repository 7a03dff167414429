// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/View.h"

namespace cudamicroscopy::cuda
{
/** Device memory that outlives a job, ready for any stream; null if taking it would crowd the device. All work on it
 * must have finished before it is let go. */
std::shared_ptr<void>
AllocateResident(int device, Index bytes);
} // namespace cudamicroscopy::cuda
