// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/View.h"

#include <cuda_runtime_api.h>

/** Copies between ordinary host memory and the device.
 *
 * cudaMemcpy from such memory runs at a fraction of the link's speed, and pinning a whole buffer is slower still. So
 * several threads move the data through a few reused pinned blocks. */
namespace cudamicroscopy::cuda
{
struct TransferRoute
{
  int          device;
  cudaStream_t stream;
  unsigned     threads;
};

/** Returns once the host memory has been read; the data arrives in stream order. */
void
Upload(const View<const std::byte> & host, std::byte * device, const TransferRoute & route);

/** Returns once the host memory has been written. */
void
Download(const std::byte * device, const View<std::byte> & host, const TransferRoute & route);
} // namespace cudamicroscopy::cuda
