# SPDX-License-Identifier: Apache-2.0
# The library for files. It is apart from the filters, so that those need ITKCommon alone.

find_package(ITK 5.4 REQUIRED COMPONENTS ITKCommon ITKImageIO ITKNIFTI ITKNrrdIO)
find_package(HDF5 REQUIRED COMPONENTS C)
if(SKBUILD)
  # In Python the itk package registers the formats. Ours would be made before the copies of ITK share one clock.
  set(ITK_ImageIO "")
endif()
itk_generate_factory_registration()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cxx)
add_library(CudaMicroscopyIO STATIC ${sources})
add_library(CudaMicroscopy::CudaMicroscopyIO ALIAS CudaMicroscopyIO)
cuda_microscopy_configure(CudaMicroscopyIO)
target_include_directories(CudaMicroscopyIO SYSTEM PUBLIC ${ITK_INCLUDE_DIRS}
                           PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/ITKFactoryRegistration ${HDF5_C_INCLUDE_DIRS})
target_link_libraries(CudaMicroscopyIO PUBLIC CudaMicroscopy ${ITK_LIBRARIES} PRIVATE ${HDF5_C_LIBRARIES})

# By path, so that a project using this one has no more packages to find.
foreach(header fitsio.h matio.h nlohmann/json.hpp pugixml.hpp tiffio.h zlib.h)
  string(MAKE_C_IDENTIFIER ${header} name)
  find_path(CudaMicroscopy_${name}_DIR ${header} REQUIRED)
  target_include_directories(CudaMicroscopyIO SYSTEM PUBLIC $<BUILD_INTERFACE:${CudaMicroscopy_${name}_DIR}>)
endforeach()
foreach(name cfitsio matio pugixml tiff z)
  find_library(CudaMicroscopy_${name}_LIBRARY ${name} REQUIRED)
  target_link_libraries(CudaMicroscopyIO PRIVATE ${CudaMicroscopy_${name}_LIBRARY})
endforeach()
target_link_libraries(CudaMicroscopyIO PRIVATE $<$<PLATFORM_ID:Windows>:shlwapi>)

install(TARGETS CudaMicroscopyIO EXPORT CudaMicroscopyTargets)
