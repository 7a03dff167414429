// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/View.h"

#include <string>

namespace cudamicroscopy::cpu
{
/** What this process can still allocate, within the machine's memory and the limits of its shell and container. */
Index
AvailableHostBytes();

/** Refuses an allocation that cannot fit, which the system would grant and then kill the process for. */
void
RequireHostMemory(double bytes, const std::string & what, const std::string & remedy);

/** Asks for large pages behind a large buffer not yet written, which makes the first writes several times faster. */
void
AdviseLargePages(void * data, Index bytes);
} // namespace cudamicroscopy::cpu
