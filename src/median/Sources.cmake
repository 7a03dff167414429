# SPDX-License-Identifier: Apache-2.0
# The selection networks are written during the build, and the source of the kernels that NVRTC compiles is built in.

set(generated ${CMAKE_CURRENT_BINARY_DIR}/median/generator)
set_source_files_properties(median/generator/Main.cxx PROPERTIES HEADER_FILE_ONLY ON)
add_subdirectory(median/generator)
add_dependencies(CudaMicroscopy CudaMicroscopyMedianNetworks)
target_include_directories(CudaMicroscopy PRIVATE ${generated})

if(CudaMicroscopy_WITH_CUDA)
  set(entries "")
  foreach(header core/Portable.h core/Maths.h median/KeyCode.h median/NetworkList.h median/Orders.cuh median/TiledJob.h
                 median/TiledPatch.cuh median/TiledBlock.cuh)
    file(READ ${header} text)
    string(APPEND entries "{ \"${header}\", R\"source(${text})source\" },\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  endforeach()
  file(CONFIGURE OUTPUT ${generated}/KernelHeaders.inc CONTENT "@entries@" @ONLY)
else()
  set_source_files_properties(median/CompiledNetwork.cxx PROPERTIES HEADER_FILE_ONLY ON)
endif()
