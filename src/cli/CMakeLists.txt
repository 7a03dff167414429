# SPDX-License-Identifier: Apache-2.0
# The command. Only it and the tests link ITK's file formats.

find_package(ITK 5.4 REQUIRED COMPONENTS ITKCommon ITKImageIO ITKNIFTI)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TIFF 4.5 REQUIRED)
itk_generate_factory_registration()

file(GLOB io_sources CONFIGURE_DEPENDS io/*.cxx)
add_library(CudaMicroscopyFiles STATIC ${io_sources} Terminal.cxx)
cuda_microscopy_configure(CudaMicroscopyFiles)
target_include_directories(CudaMicroscopyFiles SYSTEM PUBLIC ${ITK_INCLUDE_DIRS}
                           PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/ITKFactoryRegistration)
target_link_libraries(CudaMicroscopyFiles PUBLIC CudaMicroscopy ${ITK_LIBRARIES} TIFF::TIFF nlohmann_json::nlohmann_json)

file(GLOB sources CONFIGURE_DEPENDS *.cxx commands/*.cxx)
list(FILTER sources EXCLUDE REGEX "/Terminal\\.cxx$")
add_executable(cuda-microscopy ${sources})
cuda_microscopy_configure(cuda-microscopy)
# The command does no heavy loops of its own, and this halves its build.
target_compile_options(cuda-microscopy PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O1>)
target_link_libraries(cuda-microscopy PRIVATE CudaMicroscopyFiles CLI11::CLI11)
install(TARGETS cuda-microscopy)
