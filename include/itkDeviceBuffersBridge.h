// SPDX-License-Identifier: Apache-2.0
#ifndef itkDeviceBuffersBridge_h
#define itkDeviceBuffersBridge_h

#include "CudaMicroscopyExport.h"
#include "itkProcessObject.h"

namespace itk::CudaMicroscopyBridge
{
/** Has a filter use the caller's device memory for one of its inputs or its output, and order its work on the caller's
 * cudaStream_t. The memory is dense and of the image's buffered region.
 *
 * The image's host buffer is neither read nor written. The result may be in flight when the update returns. */
CudaMicroscopy_EXPORT void
LendDeviceBuffer(ProcessObject & filter, const DataObject & image, void * buffer, void * stream);
} // namespace itk::CudaMicroscopyBridge

#endif
