// SPDX-License-Identifier: Apache-2.0
#include "cuda/MemoryPool.h"

#include "cuda/DeviceGuard.h"
#include "cuda/Inspection.h"
#include "cuda/Runtime.h"

#include <limits>
#include <map>
#include <mutex>

namespace cudamicroscopy::cuda
{
namespace
{
std::mutex                   poolsMutex;
std::map<int, cudaMemPool_t> pools;

/** Not the device's default pool, whose settings belong to the application. */
cudaMemPool_t
PoolOf(int device)
{
  const std::lock_guard lock(poolsMutex);
  if (pools.count(device) == 0)
  {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = device;
    cudaMemPool_t pool = nullptr;
    Check(cudaMemPoolCreate(&pool, &properties), "creating a memory pool");
    auto keep = std::numeric_limits<std::uint64_t>::max();
    Check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep), "creating a memory pool");
    pools[device] = pool;
  }
  return pools[device];
}

Index
PoolBytes(int device, cudaMemPoolAttr attribute)
{
  std::uint64_t bytes = 0;
  Check(cudaMemPoolGetAttribute(PoolOf(device), attribute, &bytes), "measuring free memory");
  return static_cast<Index>(bytes);
}
} // namespace

void *
AllocatePooled(int device, Index bytes, cudaStream_t stream)
{
  void *            data = nullptr;
  const cudaError_t status = Inspect(device).hasMemoryPools
                               ? cudaMallocFromPoolAsync(&data, bytes, PoolOf(device), stream)
                               : cudaMalloc(&data, bytes);
  if (status == cudaErrorMemoryAllocation)
  {
    cudaGetLastError();
    return nullptr;
  }
  Check(status, "allocating memory");
  return data;
}

void
FreePooled(int device, void * data, cudaStream_t stream)
{
  if (Inspect(device).hasMemoryPools)
  {
    cudaFreeAsync(data, stream);
    return;
  }
  cudaStreamSynchronize(stream);
  cudaFree(data);
}

Index
FreeDeviceBytes(int device)
{
  std::size_t free = 0;
  std::size_t total = 0;
  Check(cudaMemGetInfo(&free, &total), "measuring free memory");
  const Index idle = Inspect(device).hasMemoryPools ? PoolBytes(device, cudaMemPoolAttrReservedMemCurrent) -
                                                        PoolBytes(device, cudaMemPoolAttrUsedMemCurrent)
                                                    : 0;
  return static_cast<Index>(free) + idle;
}

void
ReleasePooledMemory()
{
  const std::lock_guard lock(poolsMutex);
  for (const auto & entry : pools)
  {
    const DeviceGuard guard(entry.first);
    Check(cudaMemPoolTrimTo(entry.second, 0), "releasing memory");
  }
}
} // namespace cudamicroscopy::cuda
