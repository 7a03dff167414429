// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cuda/CompiledKernel.h"
#include "median/Footprint.h"
#include "median/Network.h"
#include "median/NetworkList.h"

#include <optional>

/** Tiled kernels for the windows that the library has none for, which NVRTC compiles when they are first needed. */
namespace cudamicroscopy::median
{
struct KernelDesign
{
  /** Empty if the window is too large for a network. Pixels of one byte take the kernel for two. */
  static std::optional<KernelDesign>
  For(Offset radius, Shape shape, int pixelBytes);

  std::string
  Source() const;

  NetworkShape network;
  Sides        patch;
  int          pixelBytes;
};

/** The files that the source includes. */
const std::vector<cuda::SourceFile> &
KernelHeaders();
} // namespace cudamicroscopy::median
