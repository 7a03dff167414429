# SPDX-License-Identifier: Apache-2.0
"""The private functions of CudaMicroscopySupport.i."""

import importlib

import itk

# The extension adopts ITKCommon's clock and threading defaults, so have that set them up first.
itk.MultiThreaderBase.GetGlobalDefaultThreader()
support = importlib.import_module("itk.CudaMicroscopySupportPython")
