// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaMicroscopyEnums_h
#define itkCudaMicroscopyEnums_h

#include "CudaMicroscopyExport.h"

#include <cstdint>
#include <ostream>

namespace itk
{
/** \class CudaMicroscopyEnums
 * \brief Choices that every filter of the module shares.
 * \ingroup CudaMicroscopy
 */
class CudaMicroscopyEnums
{
public:
  /** Where a filter computes. Auto takes the GPU if there is one and the job repays the transfer. */
  enum class Backend : uint8_t
  {
    Auto,
    CPU,
    CUDA
  };
};

extern CudaMicroscopy_EXPORT std::ostream &
                             operator<<(std::ostream & out, CudaMicroscopyEnums::Backend value);
} // namespace itk

#endif
