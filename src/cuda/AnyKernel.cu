// SPDX-License-Identifier: Apache-2.0
#include "cuda/Inspection.h"

namespace cudamicroscopy::cuda
{
namespace
{
__global__ void
EmptyKernel()
{}
} // namespace

cudaError_t
LoadAnyKernel()
{
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, EmptyKernel);
}
} // namespace cudamicroscopy::cuda
