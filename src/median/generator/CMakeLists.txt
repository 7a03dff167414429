# SPDX-License-Identifier: Apache-2.0
add_executable(cuda-microscopy-median-generator Main.cxx ../Network.cxx)
cuda_microscopy_configure(cuda-microscopy-median-generator)
add_custom_command(
  OUTPUT MedianNetworks.cuh
  COMMAND cuda-microscopy-median-generator MedianNetworks.cuh
  DEPENDS cuda-microscopy-median-generator)
add_custom_target(CudaMicroscopyMedianNetworks DEPENDS MedianNetworks.cuh)
