// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Maths.h"
#include "median/KeyCode.h"
#include "median/NetworkList.h"

/** The argument and the sizes of a tiled kernel. NVRTC compiles this too, so it uses no standard header. */
namespace cudamicroscopy::median::tiled
{
constexpr int BlockThreads = 128;

struct TiledJob
{
  struct Pixels
  {
    void *    data;
    Sides     size;
    long long rowStride;
    long long sliceStride;
  };

  Pixels input;
  Pixels output;
  /** Where the first pixel's window starts in the input. */
  Sides corner;
  /** How many blocks there are along each axis. */
  Sides              grid;
  KeyCode<long long> code;
  int                pixelBytes;
  bool               isZeroOutside;
  /** For Order. */
  int one = 1;
  int minusOne = -1;
};

/** The keys in a row of a patch. A multiple of four keeps tiles aligned for wide loads. */
HOST_DEVICE constexpr int
PitchOf(Sides window, Sides patch)
{
  return DivideRoundingUp(patch.x + window.x - 1, 4) * 4;
}

HOST_DEVICE constexpr int
PaddedRowsOf(Sides window, Sides patch)
{
  return (patch.y + window.y - 1) * (patch.z + window.z - 1);
}
} // namespace cudamicroscopy::median::tiled
