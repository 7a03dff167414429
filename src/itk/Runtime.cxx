// SPDX-License-Identifier: Apache-2.0
#include "cpu/FftLibrary.h"
#include "cuda/Device.h"
#include "itk/Bridge.h"
#include "itk/Enums.h"
#include "itkCudaMicroscopyRuntime.h"

namespace itk
{
using namespace CudaMicroscopyBridge;

std::ostream &
operator<<(std::ostream & out, CudaMicroscopyEnums::Backend value)
{
  return PrintEnum(out, value, "CudaMicroscopyEnums::Backend", { "Auto", "CPU", "CUDA" });
}

std::string
CudaMicroscopyRuntime::GetVersion()
{
  return CUDA_MICROSCOPY_VERSION;
}

bool
CudaMicroscopyRuntime::IsBuiltWithCuda()
{
  return cm::cuda::IsBuilt;
}

CudaMicroscopyEnums::Backend
CudaMicroscopyRuntime::GetDefaultBackend()
{
  return static_cast<CudaMicroscopyEnums::Backend>(Guarded(cm::DefaultBackend));
}

std::string
CudaMicroscopyRuntime::GetWhyCudaIsUnavailable(unsigned int deviceIndex)
{
  return Guarded([=] { return cm::cuda::WhyUnusable(static_cast<int>(deviceIndex), true); });
}

std::string
CudaMicroscopyRuntime::GetDeviceDescription(unsigned int deviceIndex)
{
  return Guarded([=] {
    const auto device = cm::cuda::PropertiesOf(static_cast<int>(deviceIndex));
    return cm::Concatenate(device.name,
                           ", compute capability ",
                           device.computeCapability / 10,
                           '.',
                           device.computeCapability % 10,
                           ", ",
                           cm::DescribeBytes(static_cast<double>(device.memoryBytes)));
  });
}

void
CudaMicroscopyRuntime::ReleaseCaches()
{
  Guarded(cm::cpu::ReleaseFftPlans);
  Guarded(cm::cuda::ReleaseCaches);
}
} // namespace itk
