# SPDX-License-Identifier: Apache-2.0
# One GoogleTest program for each folder here, so that a change relinks little. benchmark is apart.

if(COMMAND itk_module_test)
  # As a module of ITK. The other tests need the command and the library's internals, and so an installed ITK.
  itk_module_test()
  CreateGoogleTestDriver(CudaMicroscopy "${CudaMicroscopy-Test_LIBRARIES}" module/itkCudaMicroscopyGTest.cxx)
  return()
endif()

find_package(GTest REQUIRED)
find_package(ITK 5.4 REQUIRED COMPONENTS ITKCommon ITKImageFunction ITKImageGrid ITKImageIntensity ITKSmoothing
                                         ITKMathematicalMorphology)
include(GoogleTest)

function(cuda_microscopy_configure_test target)
  cuda_microscopy_configure(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/test)
  target_include_directories(${target} SYSTEM PRIVATE ${ITK_INCLUDE_DIRS} ${CudaMicroscopy_HIGHWAY_DIR}
                                                      ${CudaMicroscopy_nlohmann_json_hpp_DIR} ${CUDAToolkit_INCLUDE_DIRS})
  # The work is in the library; optimising ITK's templates again in every test would only slow the build.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-Og>)
endfunction()

# The sources in a folder. Without the command, those that need it or the library for files are left out.
function(cuda_microscopy_test_sources result folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cxx ${folder}/*.cu)
  if(NOT CudaMicroscopy_WITH_CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.cu$")
  endif()
  foreach(source ${sources})
    file(STRINGS ${source} needs_files REGEX "include \"(io/|support/Sandbox|holography/Commands)")
    if(needs_files AND NOT CudaMicroscopy_BUILD_COMMAND)
      list(REMOVE_ITEM sources ${source})
    endif()
  endforeach()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

cuda_microscopy_test_sources(sources support)
add_library(CudaMicroscopyTestSupport STATIC ${sources})
cuda_microscopy_configure_test(CudaMicroscopyTestSupport)
target_link_libraries(CudaMicroscopyTestSupport PUBLIC $<TARGET_NAME_IF_EXISTS:CudaMicroscopyIO> CudaMicroscopy GTest::gmock
                                                       ${ITK_LIBRARIES})

file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *Test.cxx)
list(TRANSFORM tests REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
add_custom_target(test-programs)
foreach(folder ${folders})
  cuda_microscopy_test_sources(sources ${folder})
  if(NOT sources)
    continue()
  endif()
  add_executable(test-${folder} ${sources})
  cuda_microscopy_configure_test(test-${folder})
  target_link_libraries(test-${folder} PRIVATE CudaMicroscopyTestSupport GTest::gtest_main)
  if(CudaMicroscopy_BUILD_COMMAND)
    add_dependencies(test-${folder} cuda-microscopy)
  endif()
  add_dependencies(test-programs test-${folder})
  gtest_discover_tests(test-${folder} TEST_PREFIX ${folder}. NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120)
endforeach()

if(NOT CudaMicroscopy_BUILD_COMMAND)
  # Still compiled, since no other build sees the one for Windows.
  add_library(platform OBJECT ../src/io/PlatformPosix.cxx ../src/io/PlatformWindows.cxx)
  cuda_microscopy_configure(platform)
  return()
endif()

add_test(
  NAME package.InstallsAndIsFoundByAnotherProject
  COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DGENERATOR=${CMAKE_GENERATOR} -DMAKE=${CMAKE_MAKE_PROGRAM}
          "-DLINKER_FLAGS=${CMAKE_EXE_LINKER_FLAGS}" -P ${CMAKE_CURRENT_SOURCE_DIR}/InstalledPackage.cmake)
# Also compiled here, so that the linters see it.
add_library(example-pipeline OBJECT ../examples/cpp/Pipeline.cxx ../examples/cpp/Reconstruct.cxx)
cuda_microscopy_configure_test(example-pipeline)
target_link_libraries(example-pipeline PRIVATE CudaMicroscopy::CudaMicroscopy)

find_package(benchmark REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS benchmark/*.cxx)
add_executable(cuda-microscopy-benchmark ${sources})
cuda_microscopy_configure_test(cuda-microscopy-benchmark)
target_link_libraries(cuda-microscopy-benchmark PRIVATE CudaMicroscopyIO benchmark::benchmark_main)
# It times ITK's own filter, which must be optimised as a user's build would.
set_source_files_properties(benchmark/Median.cxx PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-O3>)
