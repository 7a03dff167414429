// SPDX-License-Identifier: Apache-2.0
#include "cli/Interrupts.h"

#include "io/Platform.h"

#include <atomic>

namespace cudamicroscopy::cli
{
namespace
{
std::atomic<bool> interrupted{ false };
} // namespace

void
CatchInterrupts(const std::function<void()> & giveUp)
{
  platform::OnInterrupt([] { interrupted = true; }, giveUp);
}

bool
WasInterrupted()
{
  return interrupted;
}
} // namespace cudamicroscopy::cli
