// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaMicroscopyRuntime_h
#define itkCudaMicroscopyRuntime_h

#include "itkCudaMicroscopyEnums.h"

#include <string>

namespace itk
{
/** \class CudaMicroscopyRuntime
 * \brief What this build and this machine offer, and the caches that the filters share.
 * \ingroup CudaMicroscopy
 */
class CudaMicroscopy_EXPORT CudaMicroscopyRuntime
{
public:
  /** The module's version, such as "1.2.0". */
  static std::string
  GetVersion();

  /** Whether the module was compiled with its CUDA kernels. */
  static bool
  IsBuiltWithCuda();

  /** What the environment variable CUDA_MICROSCOPY_BACKEND asks for; Auto if it is unset. */
  static CudaMicroscopyEnums::Backend
  GetDefaultBackend();

  /** Why not every filter can run on this GPU; empty if all can. Starts CUDA. */
  static std::string
  GetWhyCudaIsUnavailable(unsigned int deviceIndex);

  /** The name, compute capability and memory of a usable GPU. */
  static std::string
  GetDeviceDescription(unsigned int deviceIndex);

  /** Gives back the device memory, pinned host memory and FFT plans that are kept for the next run. */
  static void
  ReleaseCaches();
};
} // namespace itk

#endif
