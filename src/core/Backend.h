// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <functional>
#include <string>

namespace cudamicroscopy
{
enum class Backend
{
  Auto,
  Cpu,
  Cuda
};

/** Reads "auto", "cpu" or "cuda" in any case. The source names the setting in the error. */
Backend
ParseBackend(const std::string & name, const std::string & source);

/** What CUDA_MICROSCOPY_BACKEND asks for; Auto if it is unset. */
Backend
DefaultBackend();

/** A rough size of a job, by which Auto decides. */
struct Workload
{
  double cpuSeconds = 0;    // on one thread
  double transferBytes = 0; // to the device and back
  bool   needsFft = false;
};

/** Resolves Auto, and refuses CUDA that is missing.
 *
 * whyNoCuda returns an empty string if the GPU is usable. It starts CUDA, so it is called only if the answer matters.
 * The choice never depends on earlier jobs: the same job on the same machine gives the same bits. */
Backend
ChooseBackend(Backend                              requested,
              const Workload &                     workload,
              unsigned                             threads,
              const std::function<std::string()> & whyNoCuda);
} // namespace cudamicroscopy
