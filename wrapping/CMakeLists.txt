# SPDX-License-Identifier: Apache-2.0
include(Wrap.cmake)

# ITK globs the .wrap files once; this has the build notice a new one.
file(GLOB tracked CONFIGURE_DEPENDS *.wrap)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS CudaMicroscopySupport.i Typemaps.i)
set(IGENERATOR "${CMAKE_CURRENT_SOURCE_DIR}/keep_unchanged.py" "${IGENERATOR}")

itk_wrap_module(CudaMicroscopy)
set(WRAPPER_LIBRARY_SWIG_INPUTS "${CMAKE_CURRENT_SOURCE_DIR}/CudaMicroscopySupport.i")
itk_auto_load_submodules()
string(APPEND ITK_WRAP_PYTHON_LIBRARY_IMPORTS "from itk_cudamicroscopy._module import complete as _complete\n_complete(globals())\n")
itk_end_wrap_module()

# The extension only forwards calls, so optimising it harder, or at link time, buys nothing.
set_target_properties(CudaMicroscopyPython PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE OFF)
target_compile_options(CudaMicroscopyPython PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O1>)

# The Python additions go beside the itk package, in the build tree and when installed.
set(package "${ITK_WRAP_PYTHON_ROOT_BINARY_DIR}/itk_cudamicroscopy")
add_custom_target(
  CudaMicroscopyPythonPackage
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${package}"
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${CMAKE_CURRENT_SOURCE_DIR}/itk_cudamicroscopy" "${package}"
  COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/extract_docs.py" "${CudaMicroscopy_SOURCE_DIR}/include"
          "${package}/_docs.json"
  COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/write_stubs.py" "${package}"
  VERBATIM)
add_dependencies(CudaMicroscopyPython CudaMicroscopyPythonPackage)
install(
  DIRECTORY "${package}"
  DESTINATION "${PY_SITE_PACKAGES_PATH}"
  COMPONENT ${WRAP_ITK_INSTALL_COMPONENT_IDENTIFIER}RuntimeLibraries
  PATTERN __pycache__ EXCLUDE)

if(SKBUILD)
  target_link_libraries(CudaMicroscopyPython LINK_PUBLIC CudaMicroscopyIO)
  include(../cmake/packaging/Bundle.cmake)
endif()
