# SPDX-License-Identifier: Apache-2.0
# Finds nvcc, and defines the compiler settings that all of the project's targets share.

include(CheckLanguage)
option(CudaMicroscopy_WARNINGS_AS_ERRORS "Fail on any compiler warning" OFF)
option(CudaMicroscopy_USE_CUDA "Build the CUDA back end if nvcc is found" ON)
option(CudaMicroscopy_LINE_INFO "Keep the kernels' line numbers, for profilers" ON)
mark_as_advanced(CudaMicroscopy_LINE_INFO)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
endif()

set(CudaMicroscopy_WITH_CUDA 0)
if(CudaMicroscopy_USE_CUDA)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
      # Turing, Ampere and Ada, Hopper, and code that the driver compiles for anything later.
      set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;90" CACHE STRING "The GPUs to compile for")
    endif()
    enable_language(CUDA)
    # Otherwise the runtime of another toolkit, in the system's folders, comes before that of this nvcc.
    list(PREPEND CMAKE_LIBRARY_PATH ${CMAKE_CUDA_HOST_IMPLICIT_LINK_DIRECTORIES})
    find_package(CUDAToolkit 12 REQUIRED)
    set(CudaMicroscopy_WITH_CUDA 1)
  else()
    message(STATUS "CudaMicroscopy: no nvcc was found, so only the CPU back end is built")
  endif()
endif()

function(cuda_microscopy_configure target)
  target_compile_features(${target} PUBLIC cxx_std_17)
  target_include_directories(${target} PRIVATE ${CudaMicroscopy_SOURCE_DIR}/src)
  target_compile_definitions(${target} PRIVATE CUDA_MICROSCOPY_WITH_CUDA=${CudaMicroscopy_WITH_CUDA})
  set_target_properties(
    ${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CUDA_STANDARD 17 CUDA_RUNTIME_LIBRARY None
                         CXX_SCAN_FOR_MODULES OFF)
  set(cuda --extended-lambda --expt-relaxed-constexpr $<$<BOOL:${CudaMicroscopy_LINE_INFO}>:-lineinfo>)
  if(NOT MSVC)
    # Without the last two, square roots and comparisons do not vectorise. NaN and infinity keep their meaning.
    set(host -Wall -Wextra -fno-math-errno -fno-trapping-math)
    if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
      # Clang's flatten inlines one level only, so a loop's body would stay a call and not be vectorised. Loops that
      # cannot be vectorised ask for it too.
      list(APPEND host -mllvm=-inline-threshold=2000 -ffp-contract=fast -Wno-pass-failed)
    elseif(MINGW)
      # GCC does not align the stack of Windows for AVX. It also counts on the registers that its own copy of an inline
      # function leaves alone, though the linker may keep another file's.
      list(APPEND host -Wa,-muse-unaligned-vector-move -fno-ipa-ra -Wa,-mbig-obj)
    endif()
    list(APPEND cuda -Xcompiler=-Wall,-Wextra)
    if(CudaMicroscopy_WARNINGS_AS_ERRORS)
      list(APPEND host -Werror)
      list(APPEND cuda -Werror=all-warnings -Xcompiler=-Werror)
    endif()
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${host}>" "$<$<COMPILE_LANGUAGE:CUDA>:${cuda}>")
endfunction()
