// SPDX-License-Identifier: Apache-2.0
#include "cuda/DeviceGuard.h"

#include "cuda/Runtime.h"
#include "cuda/SharedLibrary.h"

#include <cuda.h>

namespace cudamicroscopy::cuda
{
namespace
{
SharedLibrary &
Library()
{
#ifdef _WIN32
  static SharedLibrary library({ "nvcuda.dll" });
#else
  static SharedLibrary library({ "libcuda.so.1" });
#endif
  return library;
}

struct Functions
{
  LIBRARY_FUNCTION(cuCtxGetCurrent);
  LIBRARY_FUNCTION(cuCtxSetCurrent);
};

/** Null without a driver. */
const Functions *
Driver()
{
  static const Functions * const functions = Library().Open() ? new Functions : nullptr;
  return functions;
}
} // namespace

DeviceGuard::DeviceGuard(int device)
  : DeviceGuard(device, std::nothrow)
{
  Check(m_Status, "selecting the GPU");
}

DeviceGuard::DeviceGuard(int device, std::nothrow_t) noexcept
  : m_Device(device)
{
  if (Driver() != nullptr)
  {
    Driver()->cuCtxGetCurrent(&m_Previous);
    m_Status = cudaSetDevice(device);
  }
}

DeviceGuard::~DeviceGuard()
{
  // Device 0 is what a thread with no context would take anyway.
  if (m_Status == cudaSuccess && (m_Previous != nullptr || m_Device != 0))
  {
    Driver()->cuCtxSetCurrent(m_Previous);
  }
}
} // namespace cudamicroscopy::cuda
