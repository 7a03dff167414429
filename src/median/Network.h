// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <array>
#include <vector>

/** Selection networks that find the medians of a tile of pixels at once (Adams 2021, Sugy 2025).
 *
 * The samples that all of a tile's windows share are sorted once. The tile is then halved again and again, and each
 * half merges in the samples that its own windows share. A list that accounts for m of a window's N samples keeps only
 * its middle N - m + 1, since no other can be the median. */
namespace cudamicroscopy::median
{
using Triple = std::array<int, 3>;

/** Step i makes value 2 i and, if it is a comparison, the larger value 2 i + 1. */
struct Step
{
  enum class Kind
  {
    Sample,  // reads the sample at `at`, counted from the corner of the first window
    Compare, // orders values a and b
    Result,  // value a is the median of the tile's pixel `at`
    Loop,    // the steps that follow run twice, the second time with the tile moved b pixels along axis a
    Gain     // a Sample at the start of a loop, which the second time is at `again` instead
  };

  Kind   kind;
  int    a = 0;
  int    b = 0;
  Triple at{};
  Triple again{};
  /** Whether any result depends on each of the two values. */
  std::array<bool, 2> needed{};
};

struct NetworkShape
{
  /** The window's sides are odd; the tile's are powers of two and no longer. */
  Triple window;
  Triple tile{ 1, 1, 1 };
  /** The first few halvings can be made loops, which shares a little less but keeps the code small. */
  int loops = 0;
  /** The samples of a window that does not fill its box. They are convex, and symmetric along each axis. */
  std::vector<Triple> held{};

  int
  Samples() const
  {
    return held.empty() ? window[0] * window[1] * window[2] : static_cast<int>(held.size());
  }
};

std::vector<Step>
BuildNetwork(const NetworkShape & shape);
} // namespace cudamicroscopy::median
