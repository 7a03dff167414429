// SPDX-License-Identifier: Apache-2.0
#include "core/Backend.h"

#include "core/Error.h"
#include "core/Text.h"

#include <algorithm>
#include <cstdlib>

namespace cudamicroscopy
{
Backend
ParseBackend(const std::string & name, const std::string & source)
{
  const std::string lower = Lowercase(name);
  Require(lower == "auto" || lower == "cpu" || lower == "cuda", source, " is '", name, "'; use auto, cpu or cuda.");
  return lower == "cpu" ? Backend::Cpu : lower == "cuda" ? Backend::Cuda : Backend::Auto;
}

Backend
DefaultBackend()
{
  constexpr const char * variable = "CUDA_MICROSCOPY_BACKEND";
  const char *           name = std::getenv(variable);
  return name != nullptr && *name != '\0' ? ParseBackend(name, variable) : Backend::Auto;
}

Backend
ChooseBackend(Backend                              requested,
              const Workload &                     workload,
              unsigned                             threads,
              const std::function<std::string()> & whyNoCuda)
{
  if (requested == Backend::Auto)
  {
    constexpr double bytesPerSecond = 12e9; // a staged transfer over PCIe 3
    constexpr double overheadSeconds = 1e-3;
    const bool       repays =
      workload.cpuSeconds / std::max(threads, 1U) > workload.transferBytes / bytesPerSecond + overheadSeconds;
    return repays && whyNoCuda().empty() ? Backend::Cuda : Backend::Cpu;
  }
  if (requested == Backend::Cuda)
  {
    const std::string reason = whyNoCuda();
    Require(reason.empty(), "The CUDA back end was asked for, but ", reason, "; fix that or choose the CPU back end.");
  }
  return requested;
}
} // namespace cudamicroscopy
