// SPDX-License-Identifier: Apache-2.0
#include "cli/Interrupts.h"

#include <atomic>
#include <csignal>
#include <thread>

namespace cudamicroscopy::cli
{
namespace
{
std::atomic<bool> interrupted{ false };
} // namespace

void
CatchInterrupts(const std::function<void()> & giveUp)
{
  // These would end the program in the middle of a write, which can fail instead.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);

  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  struct sigaction hangUp
  {};
  sigaction(SIGHUP, nullptr, &hangUp);
  if (hangUp.sa_handler != SIG_IGN) // as under nohup
  {
    sigaddset(&signals, SIGHUP);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals, giveUp] {
    int first = 0;
    sigwait(&signals, &first);
    interrupted = true;
    const timespec patience{ 2, 0 };
    sigtimedwait(&signals, nullptr, &patience);
    giveUp();
  }).detach();
}

bool
WasInterrupted()
{
  return interrupted;
}
} // namespace cudamicroscopy::cli
