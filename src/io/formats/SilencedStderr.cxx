// SPDX-License-Identifier: Apache-2.0
#include "io/formats/SilencedStderr.h"

#include "io/Platform.h"

namespace cudamicroscopy::io
{
SilencedStderr::SilencedStderr()
  : m_Saved(platform::SilenceStderr())
{}

SilencedStderr::~SilencedStderr()
{
  platform::RestoreStderr(m_Saved);
}
} // namespace cudamicroscopy::io
