// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <functional>

namespace cudamicroscopy::cli
{
/** From now on Ctrl-C, SIGTERM and a closed terminal only ask the job to stop, so that it can remove its partial
 * outputs.
 *
 * If it is asked again, or is too busy to stop, another thread calls giveUp, which must end the program. Call this
 * before any thread starts. */
void
CatchInterrupts(const std::function<void()> & giveUp);

bool
WasInterrupted();
} // namespace cudamicroscopy::cli
