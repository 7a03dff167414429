# SPDX-License-Identifier: Apache-2.0
# The library. Every folder here but cli and io is part of it, and may have a Sources.cmake for rules of its own.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cxx *.cu)
list(FILTER sources EXCLUDE REGEX "/src/(cli|io)/")
if(CudaMicroscopy_WITH_CUDA)
  list(FILTER sources EXCLUDE REGEX "/Absent\\.cxx$")
else()
  list(FILTER sources EXCLUDE REGEX "\\.cu$|/src/cuda/[^/]*$")
  list(APPEND sources cuda/Absent.cxx)
endif()

include(CudaMicroscopyDependencies)
cuda_microscopy_find_dependencies()
list(APPEND sources ${dependency_sources})
if(CudaMicroscopy_USE_FFTW)
  list(FILTER sources EXCLUDE REGEX "/PocketFft\\.cxx$")
else()
  list(FILTER sources EXCLUDE REGEX "/Fftw\\.cxx$")
endif()

if(SKBUILD)
  # Without the flags that ITK adds for its wrapping, ccache serves the wheel from an ordinary build.
  set(CMAKE_CXX_FLAGS "$CACHE{CMAKE_CXX_FLAGS}")
  set(CMAKE_CXX_EXTENSIONS ON)
  set(CMAKE_CXX_STANDARD_REQUIRED OFF)
endif()

if(COMMAND itk_module_add_library)
  itk_module_add_library(CudaMicroscopy ${sources})
  if(BUILD_SHARED_LIBS)
    set_target_properties(CudaMicroscopy PROPERTIES CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden
                                                    VISIBILITY_INLINES_HIDDEN ON)
  endif()
else()
  include(GenerateExportHeader)
  add_library(CudaMicroscopy ${sources})
  add_library(CudaMicroscopy::CudaMicroscopy ALIAS CudaMicroscopy)
  generate_export_header(CudaMicroscopy EXPORT_MACRO_NAME CudaMicroscopy_EXPORT
                         EXPORT_FILE_NAME ${PROJECT_BINARY_DIR}/include/CudaMicroscopyExport.h)
  target_include_directories(
    CudaMicroscopy PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
                          $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/CudaMicroscopy>)
  target_include_directories(CudaMicroscopy SYSTEM PUBLIC ${ITK_INCLUDE_DIRS})
  target_link_libraries(CudaMicroscopy PUBLIC ${ITK_LIBRARIES})
endif()
cuda_microscopy_configure(CudaMicroscopy)
set_source_files_properties(itk/Runtime.cxx PROPERTIES COMPILE_DEFINITIONS
                                                       CUDA_MICROSCOPY_VERSION="${CudaMicroscopy_RELEASE}")

target_include_directories(CudaMicroscopy SYSTEM PRIVATE ${dependency_includes})
target_link_libraries(CudaMicroscopy LINK_PRIVATE ${dependency_libraries})
if(CudaMicroscopy_WITH_CUDA)
  # The static runtime alone: the driver and cuFFT are opened on first use, so the library loads without them.
  get_target_property(runtime CUDA::cudart_static IMPORTED_LOCATION)
  target_include_directories(CudaMicroscopy SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(CudaMicroscopy LINK_PRIVATE ${runtime} ${CMAKE_DL_LIBS} "$<$<PLATFORM_ID:Linux>:rt;pthread>")
endif()

file(GLOB rule_files CONFIGURE_DEPENDS */Sources.cmake)
foreach(rule_file ${rule_files})
  include(${rule_file})
endforeach()

if(SKBUILD)
  add_subdirectory(io) # for the reader of recordings
endif()
