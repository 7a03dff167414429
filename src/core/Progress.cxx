// SPDX-License-Identifier: Apache-2.0
#include "core/Progress.h"

#include "core/Error.h"

#include <algorithm>
#include <atomic>
#include <thread>

namespace cudamicroscopy
{
struct Progress::State
{
  Listener          listener;
  std::thread::id   thread = std::this_thread::get_id();
  double            reached = 0;
  std::atomic<bool> stopped{ false };
};

Progress::Progress(Listener listener)
  : m_State(std::make_shared<State>())
{
  m_State->listener = std::move(listener);
}

void
Progress::Report(double fraction) const
{
  if (!m_State)
  {
    return;
  }
  if (!m_State->stopped && std::this_thread::get_id() == m_State->thread)
  {
    m_State->reached = std::clamp(m_Begin + fraction * m_Length, m_State->reached, 1.0);
    try
    {
      m_State->stopped = !m_State->listener(m_State->reached);
    }
    catch (...)
    {
      m_State->stopped = true;
      throw;
    }
  }
  if (m_State->stopped)
  {
    throw Aborted();
  }
}

Progress
Progress::Part(double begin, double end) const
{
  Progress part = *this;
  part.m_Begin = m_Begin + begin * m_Length;
  part.m_Length = (end - begin) * m_Length;
  return part;
}
} // namespace cudamicroscopy
