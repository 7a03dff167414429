// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/View.h"

#include <string>

/** What can be asked about the GPU in any build, on any machine. */
namespace cudamicroscopy::cuda
{
constexpr bool IsBuilt = CUDA_MICROSCOPY_WITH_CUDA;

struct DeviceProperties
{
  std::string name;
  int         computeCapability = 0; // 90 for 9.0
  int         multiprocessors = 0;
  Index       memoryBytes = 0;
  Index       sharedBytesPerBlock = 0;
};

/** Why a job cannot run on this device, as a clause; empty if it can. Starts CUDA. */
std::string
WhyUnusable(int device, bool needsFft);

/** Whether this build could use a GPU and the machine shows one, usable or not. */
bool
HasCard();

/** The properties of a usable device. */
DeviceProperties
PropertiesOf(int device);

/** Gives back pooled device memory, pinned blocks and FFT plans that no job is using. */
void
ReleaseCaches();
} // namespace cudamicroscopy::cuda
