# SPDX-License-Identifier: Apache-2.0
itk_module(
  CudaMicroscopy
  ENABLE_SHARED
  DEPENDS ITKCommon
  TEST_DEPENDS ITKGoogleTest
  DESCRIPTION "Computational microscopy on the GPU or the CPU: Fourier ptychography, holography and denoising."
  EXCLUDE_FROM_DEFAULT)
