# SPDX-License-Identifier: Apache-2.0
# Copy this into ITK's Modules/Remote, and configure ITK with Module_CudaMicroscopy on.
# To list the module in ITK, put its public address and a commit in place of the variable and the branch.
set(Module_CudaMicroscopy_GIT_REPOSITORY "" CACHE STRING "Where CudaMicroscopy is cloned from")
mark_as_advanced(Module_CudaMicroscopy_GIT_REPOSITORY)

itk_fetch_module(
  CudaMicroscopy
  "Computational microscopy on the GPU or the CPU: Fourier ptychography, holography and denoising."
  MODULE_COMPLIANCE_LEVEL 2
  GIT_REPOSITORY "${Module_CudaMicroscopy_GIT_REPOSITORY}"
  GIT_TAG main)
