// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cuda_runtime_api.h>
#include <new>

struct CUctx_st;

namespace cudamicroscopy::cuda
{
/** Makes a device current on this thread for a scope.
 *
 * What it puts back is the thread's context, which may be none. Selecting the previous device instead would open a
 * context there, so that work on GPU 1 would take memory on GPU 0. */
class DeviceGuard
{
public:
  explicit DeviceGuard(int device);
  DeviceGuard(int device, std::nothrow_t) noexcept;
  DeviceGuard(const DeviceGuard &) = delete;
  DeviceGuard &
  operator=(const DeviceGuard &) = delete;
  ~DeviceGuard();

  cudaError_t
  Status() const
  {
    return m_Status;
  }

private:
  int         m_Device;
  CUctx_st *  m_Previous = nullptr;
  cudaError_t m_Status = cudaErrorInsufficientDriver;
};
} // namespace cudamicroscopy::cuda
