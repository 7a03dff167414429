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
} // namespace cudamicroscopy
