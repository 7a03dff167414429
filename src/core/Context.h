// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Backend.h"
#include "core/Progress.h"
#include "core/View.h"

#include <optional>

namespace cudamicroscopy
{
/** Where and how one job runs. Every entry point takes one. */
struct Context
{
  /** The entry point replaces Auto with the back end that it used. */
  Backend backend = Backend::Auto;
  int     device = 0;
  /** The caller's cudaStream_t. The job is ordered on it, and results in device memory may still be in flight when the
   * entry point returns. Without one, the job uses a stream of its own and waits for it. */
  std::optional<void *> stream;
  /** The most device memory to use, in bytes; 0 allows all that is free. */
  Index deviceMemoryLimit = 0;
  /** The most host threads to use; 0 is ITK's default. */
  unsigned threads = 0;
  Progress progress;
  /** Set if Auto wanted a GPU that is there but cannot be used: why not, as a clause. */
  std::string whyNotGpu;
};
} // namespace cudamicroscopy
