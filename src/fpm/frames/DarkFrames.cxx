// SPDX-License-Identifier: Apache-2.0
#include "fpm/frames/DarkFrames.h"

#include "cpu/Executor.h"

namespace cudamicroscopy::fpm
{
void
RequireDarkFramesFit(const View<const float> & darkFrames, Extent frames)
{
  const Extent size = darkFrames.size;
  Require(size.Count() == 0 || (size.x == frames.x && size.y == frames.y),
          "The dark frames are ",
          size.x,
          " x ",
          size.y,
          " pixels and the frames ",
          frames.x,
          " x ",
          frames.y,
          "; record both with the same camera settings.");
}

Array<float>
DarkLevels(const View<const float> & darkFrames, Offset corner, Extent part)
{
  const bool  averaged = darkFrames.size.z != part.z;
  const float weight = averaged ? 1 / static_cast<float>(darkFrames.size.z) : 1;
  auto        levels = cpu::Executor().AllocateZeros<float>({ part.x, part.y, averaged ? 1 : part.z });
  bool        finite = true;
  for (Index z = 0; z < darkFrames.size.z; ++z)
  {
    for (Index y = 0; y < part.y; ++y)
    {
      for (Index x = 0; x < part.x; ++x)
      {
        const float value = darkFrames(corner.x + x, corner.y + y, z);
        finite = finite && IsFinite(value);
        levels(x, y, averaged ? 0 : z) += weight * value;
      }
    }
  }
  Require(finite, "The dark frames hold NaN or infinity; replace those pixels.");
  return levels;
}
} // namespace cudamicroscopy::fpm
