# SPDX-License-Identifier: Apache-2.0
# The build against an installed ITK: the libraries with their own CMake package, the command, the demo and the tests.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
option(CudaMicroscopy_BUILD_COMMAND "Build the library for files, the cuda-microscopy command and the demo" ON)
option(BUILD_TESTING "Build the tests and the benchmark" OFF)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
add_subdirectory(src)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/CudaMicroscopy)
install(TARGETS CudaMicroscopy EXPORT CudaMicroscopyTargets)
install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/CudaMicroscopy)
install(EXPORT CudaMicroscopyTargets NAMESPACE CudaMicroscopy:: DESTINATION ${package_dir})
configure_package_config_file(cmake/CudaMicroscopyConfig.cmake.in CudaMicroscopyConfig.cmake
                              INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(CudaMicroscopyConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/CudaMicroscopyConfig.cmake ${PROJECT_BINARY_DIR}/CudaMicroscopyConfigVersion.cmake
        DESTINATION ${package_dir})

if(CudaMicroscopy_BUILD_COMMAND)
  add_subdirectory(src/io)
  add_subdirectory(src/cli)
  add_subdirectory(examples/demo)
endif()
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(test)
endif()
