# SPDX-License-Identifier: Apache-2.0
# The command. Only it and the tests link ITK's file formats.

find_package(ITK 5.4 REQUIRED COMPONENTS ITKCommon ITKImageIO ITKIOXML ITKNIFTI)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(ZLIB REQUIRED)
find_path(CudaMicroscopy_matio_DIR matio.h REQUIRED)
find_library(CudaMicroscopy_matio_LIBRARY matio REQUIRED)
itk_generate_factory_registration()

file(GLOB io_sources CONFIGURE_DEPENDS io/*.cxx Terminal.cxx)
add_library(CudaMicroscopyFiles STATIC ${io_sources})
cuda_microscopy_configure(CudaMicroscopyFiles)
target_include_directories(CudaMicroscopyFiles SYSTEM PUBLIC ${ITK_INCLUDE_DIRS}
                           PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/ITKFactoryRegistration)
target_link_libraries(CudaMicroscopyFiles PUBLIC CudaMicroscopy ${ITK_LIBRARIES} TIFF::TIFF nlohmann_json::nlohmann_json)
target_include_directories(CudaMicroscopyFiles SYSTEM PRIVATE ${CudaMicroscopy_matio_DIR} ${HDF5_C_INCLUDE_DIRS})
target_link_libraries(CudaMicroscopyFiles PRIVATE ${CudaMicroscopy_matio_LIBRARY} ${HDF5_C_LIBRARIES} ZLIB::ZLIB)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cxx)
list(REMOVE_ITEM sources ${io_sources})
add_executable(cuda-microscopy ${sources})
cuda_microscopy_configure(cuda-microscopy)
# The command does no heavy loops of its own, and this halves its build.
target_compile_options(cuda-microscopy PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O1>)
target_link_libraries(cuda-microscopy PRIVATE CudaMicroscopyFiles CLI11::CLI11)
install(TARGETS cuda-microscopy)
