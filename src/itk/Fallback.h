// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "itkProcessObject.h"

#include <string>

namespace itk::CudaMicroscopyBridge
{
/** Auto has run a job on the CPU because the GPU could not take it. */
struct FallbackEvent : AnyEvent
{
  const char *
  GetEventName() const override
  {
    return "FallbackEvent";
  }

  bool
  CheckEvent(const EventObject * event) const override
  {
    return dynamic_cast<const FallbackEvent *>(event) != nullptr;
  }

  EventObject *
  MakeObject() const override
  {
    return new FallbackEvent;
  }

  std::string sentence;
};

/** Tells the filter's observers of FallbackEvent, or with none gives a warning; once for all pieces of an image. */
void
AnnounceFallback(const ProcessObject & filter, const std::string & whyNotGpu);
} // namespace itk::CudaMicroscopyBridge
