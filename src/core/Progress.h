// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <functional>
#include <memory>

namespace cudamicroscopy
{
/** Where a job reports how far it is, and learns that it should stop. Copies share one job. */
class Progress
{
public:
  /** Takes the fraction done, and returns false to stop the job. */
  using Listener = std::function<bool(double)>;

  Progress() = default;

  /** The listener is only ever called on the constructing thread, with rising fractions. */
  explicit Progress(Listener listener);

  /** Throws Aborted once the job should stop. Any thread may call it. */
  void
  Report(double fraction) const;

  /** The stretch from begin to end of this job, counted from 0 to 1 again. */
  Progress
  Part(double begin, double end) const;

private:
  struct State;
  std::shared_ptr<State> m_State;
  double                 m_Begin = 0;
  double                 m_Length = 1;
};
} // namespace cudamicroscopy
