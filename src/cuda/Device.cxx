// SPDX-License-Identifier: Apache-2.0
#include "cuda/Device.h"

#include "cuda/Cufft.h"
#include "cuda/MemoryPool.h"
#include "cuda/PinnedRing.h"
#include "cuda/Runtime.h"

namespace cudamicroscopy::cuda
{
namespace
{
int
ComputeCapability(int device)
{
  return 10 * Attribute(cudaDevAttrComputeCapabilityMajor, device) +
         Attribute(cudaDevAttrComputeCapabilityMinor, device);
}
} // namespace

std::string
WhyUnusable(int device, bool needsFft)
{
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
  {
    return "no NVIDIA driver is installed";
  }
  int               count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver)
  {
    return Concatenate(
      "the NVIDIA driver supports CUDA ", driver / 1000, " and this build needs CUDA ", CUDART_VERSION / 1000);
  }
  if (status != cudaSuccess)
  {
    return Concatenate("CUDA reports \"", cudaGetErrorString(status), '"');
  }
  if (device < 0 || device >= count)
  {
    return Concatenate("there is no GPU ", device, " (the last is ", count - 1, ")");
  }
  if (ComputeCapability(device) < 75)
  {
    return "the GPU is older than compute capability 7.5";
  }
  if (Attribute(cudaDevAttrMemoryPoolsSupported, device) == 0)
  {
    return "the GPU's driver has no memory pools";
  }
  return needsFft ? WhyNoCufft() : "";
}

DeviceProperties
PropertiesOf(int device)
{
  cudaDeviceProp properties{};
  Check(cudaGetDeviceProperties(&properties, device), "reading the GPU's properties");
  return { properties.name,
           ComputeCapability(device),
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
