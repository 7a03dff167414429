// SPDX-License-Identifier: Apache-2.0
#include "cuda/Inspection.h"

#include "cuda/DeviceGuard.h"
#include "cuda/Runtime.h"

#include <map>
#include <mutex>

namespace cudamicroscopy::cuda
{
namespace
{
/** Returns whether the card is ready for jobs. */
bool
Ask(int device, CardFacts & facts)
{
  if (cudaDriverGetVersion(&facts.driverVersion) != cudaSuccess || facts.driverVersion == 0)
  {
    facts.driverVersion = 0;
    return false;
  }
  facts.counting = cudaGetDeviceCount(&facts.count);
  if (facts.counting != cudaSuccess || device < 0 || device >= facts.count)
  {
    return false;
  }
  facts.computeCapability =
    10 * Attribute(cudaDevAttrComputeCapabilityMajor, device) + Attribute(cudaDevAttrComputeCapabilityMinor, device);
  facts.hasMemoryPools = Attribute(cudaDevAttrMemoryPoolsSupported, device) != 0;
  if (facts.computeCapability < OldestComputeCapability)
  {
    return false;
  }
  const DeviceGuard guard(device, std::nothrow);
  facts.opening = guard.Status();
  facts.loading = facts.opening == cudaSuccess ? LoadAnyKernel() : cudaSuccess;
  cudaGetLastError(); // or the next launch would report it
  return facts.opening == cudaSuccess && facts.loading == cudaSuccess;
}
} // namespace

CardFacts
Inspect(int device)
{
  if (StandInCard::current != nullptr)
  {
    return StandInCard::current->facts;
  }
  // A card that is busy or full may be free later, so only success is remembered.
  static std::mutex               mutex;
  static std::map<int, CardFacts> ready;
  const std::lock_guard           lock(mutex);
  if (const auto found = ready.find(device); found != ready.end())
  {
    return found->second;
  }
  CardFacts facts;
  if (Ask(device, facts))
  {
    ready[device] = facts;
  }
  return facts;
}
} // namespace cudamicroscopy::cuda
