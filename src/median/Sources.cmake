# SPDX-License-Identifier: Apache-2.0
# The GPU's selection networks are written during the build.

set_source_files_properties(median/generator/Main.cxx PROPERTIES HEADER_FILE_ONLY ON)
if(CudaMicroscopy_WITH_CUDA)
  add_subdirectory(median/generator)
  add_dependencies(CudaMicroscopy CudaMicroscopyMedianNetworks)
  target_include_directories(CudaMicroscopy PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/median/generator)
endif()
