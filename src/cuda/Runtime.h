// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Error.h"

#include <cuda_runtime_api.h>
#include <memory>

/** Error checks and owning types over the CUDA runtime. */
namespace cudamicroscopy::cuda
{
inline void
Check(cudaError_t status, const char * doing)
{
  if (status != cudaSuccess)
  {
    cudaGetLastError(); // or the next launch would report it again
    const std::string sentence =
      Concatenate("CUDA failed while ", doing, " (", cudaGetErrorString(status), "); the CPU back end may still work.");
    if (status == cudaErrorMemoryAllocation || status == cudaErrorDevicesUnavailable)
    {
      throw GpuUnavailable(sentence);
    }
    Fail(sentence);
  }
}

inline int
Attribute(cudaDeviceAttr attribute, int device)
{
  int value = 0;
  Check(cudaDeviceGetAttribute(&value, attribute, device), "reading the GPU's properties");
  return value;
}

/** A mark in a stream that the host can wait for. */
class Event
{
public:
  Event()
  {
    Check(cudaEventCreateWithFlags(&m_Event, cudaEventDisableTiming), "creating an event");
  }
  Event(const Event &) = delete;
  Event &
  operator=(const Event &) = delete;
  ~Event()
  {
    cudaEventDestroy(m_Event);
  }

  void
  Record(cudaStream_t stream)
  {
    Check(cudaEventRecord(m_Event, stream), "recording an event");
  }

  void
  Wait() const
  {
    Check(cudaEventSynchronize(m_Event), "running the job");
  }

  bool
  HasPassed() const
  {
    return cudaEventQuery(m_Event) == cudaSuccess;
  }

private:
  cudaEvent_t m_Event = nullptr;
};
} // namespace cudamicroscopy::cuda
