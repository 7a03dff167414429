// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/AutoChoice.h"
#include "cpu/Executor.h"
#include "cpu/Parallel.h"
#include "cuda/Device.h"
#include "cuda/Executor.h"

#include <initializer_list>

namespace cudamicroscopy
{
/** Chooses the back end, notes it in the context, and calls job with a cpu::Executor or a cuda::Executor.
 *
 * arrays says where the job's inputs and outputs are: any on the device decides for CUDA. A build without CUDA never
 * instantiates job for cuda::Executor, so operations need no #ifdef. */
template <typename TJob>
void
Dispatch(Context & context, const Workload & workload, std::initializer_list<Memory> arrays, const TJob & job)
{
  for (const Memory memory : arrays)
  {
    if (memory == Memory::Device)
    {
      Require(context.backend != Backend::Cpu,
              "The CPU back end cannot reach an array on the GPU; choose the CUDA back end.");
      context.backend = Backend::Cuda;
    }
  }
  const unsigned threads = context.threads == 0 ? cpu::DefaultThreads() : context.threads;
  const Backend  asked = context.backend;
  context.backend = ChooseBackend(asked, workload, threads, [&] {
    std::string reason = cuda::WhyUnusable(context.device, workload.needsFft);
    context.whyNotGpu = !reason.empty() && cuda::HasCard() ? reason : "";
    return reason;
  });
  if constexpr (cuda::IsBuilt)
  {
    if (context.backend == Backend::Cuda)
    {
      if (asked == Backend::Auto)
      {
        NoteThatAutoPickedGpu(context);
      }
      cuda::Executor executor(context);
      job(executor);
      if (!context.stream)
      {
        executor.Synchronize();
      }
      return;
    }
  }
  cpu::Executor executor(threads);
  job(executor);
}

/** The same for a job too small to be worth a transfer, which runs where its input lies. The context keeps its back
 * end. */
template <typename TJob>
void
DispatchBeside(Context context, Memory input, const TJob & job)
{
  context.backend = input == Memory::Host ? Backend::Cpu : context.backend;
  Dispatch(context, {}, { input }, job);
}
} // namespace cudamicroscopy
