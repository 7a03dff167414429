// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cuda/Executor.h"
#include "cuda/Runtime.h"

#include <cuda_runtime.h>

namespace cudamicroscopy::cuda
{
/** Launches a kernel on the executor's stream, with any amount of dynamic shared memory that the device allows. */
template <typename... TParameters, typename... TArguments>
void
Launch(Executor & executor,
       void (*kernel)(TParameters...),
       dim3        blocks,
       dim3        threads,
       std::size_t sharedBytes,
       const TArguments &... arguments)
{
  constexpr std::size_t grantedByDefault = 48 << 10;
  if (sharedBytes > grantedByDefault)
  {
    // Always the most that the kernel can have, so that threads launching it with different amounts do not race.
    cudaFuncAttributes attributes{};
    Check(cudaFuncGetAttributes(&attributes, kernel), "reserving shared memory");
    const int most = Attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, executor.Device()) -
                     static_cast<int>(attributes.sharedSizeBytes);
    Check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most), "reserving shared memory");
  }
  kernel<<<blocks, threads, sharedBytes, executor.Stream()>>>(arguments...);
  Check(cudaGetLastError(), "launching a kernel");
}
} // namespace cudamicroscopy::cuda
