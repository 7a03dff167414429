// SPDX-License-Identifier: Apache-2.0
#include "cuda/Device.h"

#include "cuda/Cufft.h"
#include "cuda/Inspection.h"
#include "cuda/MemoryPool.h"
#include "cuda/PinnedRing.h"
#include "cuda/Runtime.h"

namespace cudamicroscopy::cuda
{
namespace
{
std::string
WhyNoCard(const CardFacts & facts, int device)
{
  if (facts.driverVersion == 0)
  {
    return "no NVIDIA driver is installed";
  }
  if (facts.counting == cudaErrorInsufficientDriver)
  {
    return Concatenate("the NVIDIA driver supports CUDA ",
                       facts.driverVersion / 1000,
                       " and this build needs CUDA ",
                       CUDART_VERSION / 1000);
  }
  if (facts.counting != cudaSuccess)
  {
    return Concatenate("CUDA reports \"", cudaGetErrorString(facts.counting), '"');
  }
  return device < 0 || device >= facts.count
           ? Concatenate("there is no GPU ", device, " (the last is ", facts.count - 1, ")")
           : "";
}

std::string
WhyCardCannotRun(const CardFacts & facts)
{
  const cudaError_t status = facts.opening != cudaSuccess ? facts.opening : facts.loading;
  if (facts.computeCapability < OldestComputeCapability)
  {
    return "the GPU is older than compute capability 7.5";
  }
  switch (status)
  {
    case cudaSuccess:
      return "";
    case cudaErrorDevicesUnavailable:
      return "the GPU is busy, or reserved for another process";
    case cudaErrorMemoryAllocation:
      return "the GPU's memory is full";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
      return Concatenate("this build has no code for the GPU's compute capability of ",
                         facts.computeCapability / 10,
                         '.',
                         facts.computeCapability % 10);
    case cudaErrorUnsupportedPtxVersion:
      return "the NVIDIA driver is too old to compile this build's code for the GPU";
    default:
      return Concatenate("CUDA reports \"", cudaGetErrorString(status), '"');
  }
}
} // namespace

std::string
WhyUnusable(int device, bool needsFft)
{
  const CardFacts facts = Inspect(device);
  std::string     reason = WhyNoCard(facts, device);
  reason = reason.empty() ? WhyCardCannotRun(facts) : reason;
  return reason.empty() && needsFft ? WhyNoCufft() : reason;
}

bool
HasCard()
{
  const CardFacts facts = Inspect(-1); // which opens no context
  return facts.driverVersion != 0 && facts.counting != cudaErrorNoDevice && facts.counting != cudaErrorStubLibrary;
}

DeviceProperties
PropertiesOf(int device)
{
  cudaDeviceProp properties{};
  Check(cudaGetDeviceProperties(&properties, device), "reading the GPU's properties");
  return { properties.name,
           10 * properties.major + properties.minor,
           properties.multiProcessorCount,
           static_cast<Index>(properties.totalGlobalMem),
           static_cast<Index>(properties.sharedMemPerBlockOptin) };
}

void
ReleaseCaches()
{
  ReleaseFftPlans();
  ReleasePinnedRings();
  ReleasePooledMemory();
}
} // namespace cudamicroscopy::cuda
