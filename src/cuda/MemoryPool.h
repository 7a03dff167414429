// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/View.h"

#include <cuda_runtime_api.h>

/** One stream-ordered pool a device, which keeps freed memory for the next job. The device must be current.
 *
 * A card without pools, such as a virtual GPU, allocates and frees each array itself. */
namespace cudamicroscopy::cuda
{
/** Null if the device is full. */
void *
AllocatePooled(int device, Index bytes, cudaStream_t stream);

void
FreePooled(int device, void * data, cudaStream_t stream);

/** What is free on the device or idle in its pool. */
Index
FreeDeviceBytes(int device);

void
ReleasePooledMemory();
} // namespace cudamicroscopy::cuda
