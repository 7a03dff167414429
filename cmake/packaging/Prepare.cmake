# SPDX-License-Identifier: Apache-2.0
# Points a build that pip started at the tools and the ITK tree in the user's cache.

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "The wheel builds on Linux only; elsewhere, build the module against an ITK tree with ITK_WRAP_PYTHON.")
endif()
find_package(Python3 COMPONENTS Interpreter Development.SABIModule)
if(NOT Python3_FOUND)
  message(FATAL_ERROR "Python's headers are missing: install python3-dev (Debian, Ubuntu) or python3-devel (Fedora).")
endif()

get_filename_component(ninja_folder "${CMAKE_MAKE_PROGRAM}" DIRECTORY)
execute_process(
  COMMAND "${CMAKE_COMMAND}" -E env "PATH=${ninja_folder}:$ENV{PATH}" "${Python3_EXECUTABLE}" -B
          "${CMAKE_CURRENT_LIST_DIR}/prepare.py" --cmake "${CMAKE_COMMAND}" --compiler "${CMAKE_CXX_COMPILER}"
          --output "${CMAKE_BINARY_DIR}/WheelCache.cmake"
  COMMAND_ERROR_IS_FATAL ANY)
include("${CMAKE_BINARY_DIR}/WheelCache.cmake")

# ITK puts a module's files inside ITK_DIR. A copy of the few that it reads from there keeps the
# cache untouched, so that any number of builds can share it.
set(ITK_DIR "${CMAKE_BINARY_DIR}/itk" CACHE PATH "" FORCE)
file(COPY "${wheel_itk}/tree/ITKConfig.cmake" "${wheel_itk}/tree/ITKConfigVersion.cmake" DESTINATION "${ITK_DIR}")
file(COPY "${wheel_itk}/tree/Wrapping/Typedefs" DESTINATION "${ITK_DIR}/Wrapping")

list(PREPEND CMAKE_PREFIX_PATH "${wheel_tools}")
set(CMAKE_DISABLE_FIND_PACKAGE_hwy ON) # compiled in, it needs no newer C++ library than ours
set(ITK_USE_SYSTEM_CASTXML ON CACHE BOOL "")
set(ITK_USE_SYSTEM_SWIG ON CACHE BOOL "")
set(CASTXML_EXECUTABLE "${wheel_tools}/bin/castxml" CACHE FILEPATH "" FORCE)
set(SWIG_EXECUTABLE "${wheel_tools}/bin/swig" CACHE FILEPATH "" FORCE)
set(CMAKE_POLICY_DEFAULT_CMP0177 NEW) # for ITK's install rules
set(BUILD_TESTING OFF CACHE BOOL "")
set(PY_SITE_PACKAGES_PATH . CACHE STRING "")
set(WRAP_ITK_INSTALL_COMPONENT_IDENTIFIER PythonWheel)

# nvcc would inherit ITK's choices for C++. With the flags of an ordinary build, ccache serves both.
set(CMAKE_CUDA_EXTENSIONS ON)
set(CMAKE_CUDA_STANDARD_REQUIRED OFF)
