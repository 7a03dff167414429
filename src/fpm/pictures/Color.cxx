// SPDX-License-Identifier: Apache-2.0
#include "fpm/pictures/Color.h"

#include "cuda/Dispatch.h"

namespace cudamicroscopy::fpm
{
std::array<Warp, 3>
ComposeColor(Context & context, const Channels & fields, bool align, const View<Rgb> & picture)
{
  constexpr double    secondsPerSample = 1.5e-7;
  const auto          count = static_cast<double>(picture.size.Count());
  std::array<Warp, 3> warps{};
  Dispatch(context,
           { secondsPerSample * count, 27 * count, true },
           { fields[0].memory, fields[1].memory, fields[2].memory },
           [&](auto & executor) { warps = ComposeColorOn(executor, fields, align, picture, context.progress); });
  return warps;
}
} // namespace cudamicroscopy::fpm
