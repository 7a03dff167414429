// SPDX-License-Identifier: Apache-2.0
#include "core/Error.h"

#include <iomanip>

namespace cudamicroscopy
{
std::string
DescribeBytes(double bytes)
{
  const bool large = bytes >= 1e9;
  return Concatenate(std::fixed, std::setprecision(1), bytes / (large ? 1e9 : 1e6), large ? " GB" : " MB");
}

void
RequireMemory(Memory memory, double needed, Index available, const std::string & what, const std::string & remedy)
{
  const auto room = static_cast<double>(available);
  if (needed <= room)
  {
    return;
  }
  const std::string sentence = Concatenate(what,
                                           " needs ",
                                           DescribeBytes(needed),
                                           memory == Memory::Host ? " of memory" : " of GPU memory",
                                           " but ",
                                           DescribeBytes(room),
                                           " is available; ",
                                           remedy,
                                           ".");
  if (memory == Memory::Device)
  {
    throw GpuUnavailable(sentence);
  }
  Fail(sentence);
}
} // namespace cudamicroscopy
