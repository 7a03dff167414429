// SPDX-License-Identifier: Apache-2.0
// Stands in for the rest of this folder in a build without CUDA.
#include "core/Error.h"
#include "cuda/Device.h"

namespace cudamicroscopy::cuda
{
std::string
WhyUnusable(int /*device*/, bool /*needsFft*/)
{
  return "this build has no CUDA code";
}

bool
HasCard()
{
  return false;
}

DeviceProperties
PropertiesOf(int device)
{
  Fail("There is no GPU to describe: ", WhyUnusable(device, false), ".");
}

void
ReleaseCaches()
{}
} // namespace cudamicroscopy::cuda
