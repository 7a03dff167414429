// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

namespace cudamicroscopy::cli
{
/** What a job runs in: a terminal, or 3D Slicer. */
class Host
{
public:
  virtual ~Host() = default;

  virtual void
  ShowProgress(double fraction) = 0;

  virtual void
  Say(const std::string & line) = 0;

  /** Whether a result of one plane keeps its third axis, and so its place in space. */
  virtual bool
  WantsVolumes() const = 0;
};
} // namespace cudamicroscopy::cli
