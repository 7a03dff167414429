// SPDX-License-Identifier: Apache-2.0
#include "cli/Terminal.h"

#include "io/Platform.h"

#include <atomic>
#include <cstdio>

namespace cudamicroscopy::cli
{
namespace
{
std::atomic<bool> progressIsShown{ false };
} // namespace

void
Terminal::ShowProgress(double fraction)
{
  if (platform::StderrIsTerminal())
  {
    std::fprintf(stderr, "\r%s %3.0f%%", m_Label.c_str(), 100 * fraction);
    progressIsShown = true;
  }
}

void
Terminal::Say(const std::string & line)
{
  std::puts(line.c_str());
}

void
ClearProgress()
{
  if (progressIsShown)
  {
    std::fputs("\r\033[K", stderr);
    progressIsShown = false;
  }
}
} // namespace cudamicroscopy::cli
