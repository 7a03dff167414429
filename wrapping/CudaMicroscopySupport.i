// SPDX-License-Identifier: Apache-2.0
// What itk_cudamicroscopy needs from C++. Nothing here is public.
%module(package="itk") CudaMicroscopySupportPython

%{
#include "ITKCommonBaseSwigInterface.h"
#include "BorrowedPixels.h"
#include "PythonRuns.h"
using namespace cudamicroscopy::python;
%}

%import ITKCommonBase.i
%include CudaMicroscopySupport_ext.i

%init %{
  itk::CudaMicroscopyBridge::SetJobRunner(RunWithoutInterpreterLock);
%}

%rename("_%s", %$isfunction) "";
void WatchSignals(itkProcessObject & filter, unsigned long mainThread);
PyObject * TakeSignalError();
void BorrowComplexPixels(itkDataObject & image, unsigned long long address);
