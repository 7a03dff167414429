# SPDX-License-Identifier: Apache-2.0
add_executable(cuda-microscopy-median-generator Main.cxx ../Network.cxx ../NetworkSource.cxx)
cuda_microscopy_configure(cuda-microscopy-median-generator)
add_custom_command(
  OUTPUT GpuNetworks.inc CpuNetworks.inc
  COMMAND cuda-microscopy-median-generator GpuNetworks.inc CpuNetworks.inc
  DEPENDS cuda-microscopy-median-generator)
add_custom_target(CudaMicroscopyMedianNetworks DEPENDS GpuNetworks.inc CpuNetworks.inc)
