// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/View.h"

#include <functional>

namespace cudamicroscopy::cpu
{
/** ITK's global default number of threads. */
unsigned
DefaultThreads();

/** Runs task(0) to task(count - 1) on the calling thread and up to threads - 1 of ITK's pool, each taking the next.
 *
 * Calls may nest. The first exception cancels the tasks not yet started, and is rethrown. */
void
ParallelFor(unsigned threads, Index count, const std::function<void(Index)> & task);

/** Runs task(begin, end) over 0 to count, in runs of grain items. */
void
ParallelRuns(unsigned threads, Index count, Index grain, const std::function<void(Index, Index)> & task);
} // namespace cudamicroscopy::cpu
