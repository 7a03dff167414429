# SPDX-License-Identifier: Apache-2.0
# The last step of installing into a wheel; include it after the extension's install rule.

# Our copies of ITK and of the CUDA runtime must not stand in for anyone else's, nor theirs for ours.
target_link_options(CudaMicroscopyPython PRIVATE "LINKER:--exclude-libs,ALL")
install(
  CODE "execute_process(
          COMMAND [[${Python3_EXECUTABLE}]] [[${CMAKE_CURRENT_LIST_DIR}/bundle.py]]
                  --binary \"\${CMAKE_INSTALL_PREFIX}/itk/$<TARGET_FILE_NAME:CudaMicroscopyPython>\"
                  --libraries \"\${CMAKE_INSTALL_PREFIX}/itk_cudamicroscopy.libs\"
                  --licences [[${SKBUILD_METADATA_DIR}/licenses]]
                  --tools [[${wheel_tools}]] --itk [[${wheel_itk}]]
                  --sources [[${CudaMicroscopy_POCKETFFT_DIR}]] [[${CudaMicroscopy_HIGHWAY_DIR}]]
          COMMAND_ERROR_IS_FATAL ANY)"
  COMPONENT PythonWheelRuntimeLibraries)
