// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Context.h"

/** Auto decides inside an entry point, which by then has been told where to put its output. This lets a caller that
 * would rather have it on the device find out in time, and call again. */
namespace cudamicroscopy
{
/** Calls a job that uses this context. Returns false if Auto picked the GPU, which ends it before it computes. */
bool
RunUnlessAutoPicksGpu(const Context & context, const std::function<void()> & job);

/** Ends the job if it was started through RunUnlessAutoPicksGpu. */
void
NoteThatAutoPickedGpu(const Context & context);
} // namespace cudamicroscopy
