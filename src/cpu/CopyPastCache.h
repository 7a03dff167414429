// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/View.h"

namespace cudamicroscopy::cpu
{
/** memcpy with stores that go straight to main memory, for data that this processor will not read again. */
void
CopyPastCache(std::byte * to, const std::byte * from, Index bytes);

/** Makes the calling thread's copies visible to other threads and to devices. */
void
FinishCopiesPastCache();
} // namespace cudamicroscopy::cpu
