// SPDX-License-Identifier: Apache-2.0
#include "itk/Fallback.h"

#include "core/Error.h"

#include "itkOutputWindow.h"

namespace itk::CudaMicroscopyBridge
{
void
AnnounceFallback(const ProcessObject & filter, const std::string & whyNotGpu)
{
  // No two objects share a modification time, and streaming leaves it as it is.
  thread_local ModifiedTimeType announced = 0;
  if (std::exchange(announced, filter.GetMTime()) == filter.GetMTime())
  {
    return;
  }
  FallbackEvent event;
  event.sentence = "The job ran on the CPU, because " + whyNotGpu + "; choose the CPU back end to silence this.";
  if (filter.HasObserver(event))
  {
    filter.InvokeEvent(event);
  }
  else if (Object::GetGlobalWarningDisplay())
  {
    OutputWindowDisplayWarningText(
      cudamicroscopy::Concatenate(filter.GetNameOfClass(), ": ", event.sentence, "\n").c_str());
  }
}
} // namespace itk::CudaMicroscopyBridge
