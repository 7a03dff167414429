// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Maths.h"
#include "core/View.h"

namespace cudamicroscopy::nlmeans
{
/** The nodes at which local noise is estimated. They are evenly spaced from an image's first pixel to its last, and
 * depend on its size alone. */
struct NoiseGrid
{
  explicit NoiseGrid(Extent image)
  {
    // Each node should have a hundred or more of the sampled blocks around it. Volumes supply them from several slices.
    const bool  volume = image.z > 1;
    const Index closest = volume ? 12 : 32;
    const Index most = volume ? 9 : 13;
    nodes = { Min(image.x / closest + 1, most), Min(image.y / closest + 1, most), Min<Index>(image.z / 8 + 1, 5) };
    perPixel[0] = Ratio(nodes.x - 1, Max<Index>(image.x - 1, 1));
    perPixel[1] = Ratio(nodes.y - 1, Max<Index>(image.y - 1, 1));
    perPixel[2] = Ratio(nodes.z - 1, Max<Index>(image.z - 1, 1));
  }

  /** Calls visit(node, weight) for the nodes around a position in pixels, with the weights of linear interpolation. */
  template <typename TVisit>
  HOST_DEVICE void
  ForNodesAround(double x, double y, double z, const TVisit & visit) const
  {
    const auto along = [](double at, Index count, const auto & body) {
      const int    before = static_cast<int>(at);
      const double across = at - before;
      body(before, 1 - across);
      if (across > 0 && before + 1 < count)
      {
        body(before + 1, across);
      }
    };
    along(z * perPixel[2], nodes.z, [&](int slice, double ofSlice) {
      along(y * perPixel[1], nodes.y, [&](int row, double ofRow) {
        along(x * perPixel[0], nodes.x, [&](int column, double ofColumn) {
          visit((slice * nodes.y + row) * nodes.x + column, ofSlice * ofRow * ofColumn);
        });
      });
    });
  }

  HOST_DEVICE double
  Interpolate(const double * values, double x, double y, double z) const
  {
    double sum = 0;
    ForNodesAround(x, y, z, [&](Index node, double weight) { sum += weight * values[node]; });
    return sum;
  }

  HOST_DEVICE double
  At(const double * values, Offset pixel) const
  {
    return Interpolate(
      values, static_cast<double>(pixel.x), static_cast<double>(pixel.y), static_cast<double>(pixel.z));
  }

  Extent nodes;
  double perPixel[3]{};
};
} // namespace cudamicroscopy::nlmeans
