# SPDX-License-Identifier: Apache-2.0
cmake_minimum_required(VERSION 3.22)
project(CudaMicroscopy VERSION 0.1.0 LANGUAGES C CXX)

set(CudaMicroscopy_RELEASE ${PROJECT_VERSION})
set(CudaMicroscopy_LIBRARIES CudaMicroscopy)
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_SOURCE_DIR}/cmake)
include(CudaMicroscopyCompilers)

if(ITK_SOURCE_DIR)
  # Inside ITK's own build, as a remote module.
  itk_module_impl()
  return()
endif()

if(SKBUILD)
  include(cmake/packaging/Prepare.cmake)
endif()
find_package(ITK 5.4 REQUIRED COMPONENTS ITKCommon)
if(EXISTS ${ITK_CMAKE_DIR}/ITKModuleExternal.cmake)
  # Against an ITK build tree, as a standard external module.
  list(APPEND CMAKE_MODULE_PATH ${ITK_CMAKE_DIR})
  # ./dev lint checks the layout, so ITK need not download its own tools for that.
  option(ITK_USE_KWSTYLE "Check the layout with KWStyle" OFF)
  option(ITK_USE_CLANG_FORMAT "Download ITK's clang-format" OFF)
  include(ITKModuleExternal)
else()
  include(CudaMicroscopyStandalone)
endif()
