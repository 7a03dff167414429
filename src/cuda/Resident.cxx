// SPDX-License-Identifier: Apache-2.0
#include "cuda/Resident.h"

#include "cuda/DeviceGuard.h"
#include "cuda/MemoryPool.h"
#include "cuda/Runtime.h"

namespace cudamicroscopy::cuda
{
std::shared_ptr<void>
AllocateResident(int device, Index bytes)
{
  // The jobs that write and read it need room too. Asking what is free takes as long as a small job.
  constexpr Index   worthAsking = 64 << 20;
  constexpr Index   share = 4;
  const DeviceGuard guard(device);
  const bool        crowds = bytes > worthAsking && bytes > FreeDeviceBytes(device) / share;
  void * const      data = crowds ? nullptr : AllocatePooled(device, bytes, cudaStreamPerThread);
  if (data == nullptr)
  {
    return nullptr;
  }
  std::shared_ptr<void> memory(data, [device](void * freed) {
    const DeviceGuard freeing(device, std::nothrow);
    FreePooled(device, freed, cudaStreamPerThread);
  });
  Check(cudaStreamSynchronize(cudaStreamPerThread), "allocating memory");
  return memory;
}
} // namespace cudamicroscopy::cuda
