// SPDX-License-Identifier: Apache-2.0
// What itk_cudamicroscopy needs from C++. Nothing here is public.
%module(package="itk") CudaMicroscopySupportPython

%{
#include "ITKCommonBaseSwigInterface.h"
#include "BorrowedPixels.h"
#include "DevicePixels.h"
#include "PythonConversion.h"
#include "PythonRuns.h"
#include "PythonWarnings.h"
using namespace cudamicroscopy::python;
%}

%import ITKCommonBase.i
%include CudaMicroscopySupport_ext.i

%init %{
  itk::CudaMicroscopyBridge::SetJobRunner(RunWithoutInterpreterLock);
%}

%rename("_%s", %$isfunction) "";
void WatchSignals(itkProcessObject & filter, unsigned long mainThread);
PyObject * TakePendingError();
void RedirectWarnings(const char * classes, PyObject * warn);
PyObject * ConvertInPipeline(itkDataObject & source, itkDataObject & target, PyObject * convert);
void BorrowComplexPixels(itkDataObject & image, unsigned long long address);
void ImportDevicePixels(itkDataObject & image, unsigned long long pixels, unsigned long long stream);
bool RunAgainOnDevice(itkProcessObject & filter, unsigned long long input, unsigned long long output, unsigned long long stream);
