// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

namespace cudamicroscopy::cli
{
/** From now on Ctrl-C and SIGTERM only ask the job to stop, so that it can remove its partial outputs. */
void
CatchInterrupts();

bool
WasInterrupted();

/** Rewrites the progress line, if stderr is a terminal. */
void
ShowProgress(const std::string & label, double fraction);

void
ClearProgress();

/** Discards stderr for a scope: file libraries print complaints there that our own message replaces. */
class SilencedStderr
{
public:
  SilencedStderr();
  SilencedStderr(const SilencedStderr &) = delete;
  SilencedStderr &
  operator=(const SilencedStderr &) = delete;
  ~SilencedStderr();

private:
  int m_Saved;
};
} // namespace cudamicroscopy::cli
