// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cuda/Dispatch.h"

#include <benchmark/benchmark.h>

namespace cudamicroscopy::test
{
/** Calls measure(executor, context) with a stream that both share, or skips the benchmark if there is no GPU. */
template <typename TMeasure>
void
OnGpu(benchmark::State & state, const TMeasure & measure)
{
  if (const std::string reason = cuda::WhyUnusable(0, true); !reason.empty())
  {
    state.SkipWithMessage(reason);
    return;
  }
  if constexpr (cuda::IsBuilt)
  {
    Context context;
    context.backend = Backend::Cuda;
    cuda::Executor executor(context);
    context.stream = executor.Stream();
    measure(static_cast<Executor &>(executor), context);
  }
}

/** Times a job to its end on the executor, after one run to warm up. Register with UseRealTime(). */
template <typename TJob>
void
Time(benchmark::State & state, Executor & executor, const TJob & job)
{
  job();
  executor.Synchronize();
  for ([[maybe_unused]] const auto iteration : state)
  {
    job();
    executor.Synchronize();
  }
}
} // namespace cudamicroscopy::test
