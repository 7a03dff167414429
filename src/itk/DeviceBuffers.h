// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "itkDeviceBuffersBridge.h"

#include <map>
#include <optional>

namespace itk::CudaMicroscopyBridge
{
/** What LendDeviceBuffer() has given a filter. It lives in the filter's dictionary, and so ends with the filter. */
struct DeviceBuffers
{
  /** Empty for most filters. */
  static DeviceBuffers
  Of(const ProcessObject & filter);

  /** Null if the image's pixels are on the host. */
  void *
  Find(const DataObject * image) const;

  std::map<const DataObject *, void *> buffers;
  std::optional<void *>                stream;
};
} // namespace itk::CudaMicroscopyBridge
