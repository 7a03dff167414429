// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "median/Network.h"

#include <cstddef>
#include <cstdint>
#include <functional>

namespace cudamicroscopy::median
{
/** A network that the CPU runs on many tiles at once, one in each lane of a batch of keys.
 *
 * A batch is long enough that reading the instructions costs little, so any window gets its own network at run time.
 * All operands are byte offsets into one arena, whose start is scratch space. Those beyond it move with the batch. */
struct Program
{
  static constexpr std::int32_t BatchBytes = 256;
  static constexpr std::int32_t Unneeded = -1;

  struct Instruction
  {
    std::int32_t a;
    std::int32_t b;
    std::int32_t low;
    std::int32_t high;
  };

  /** Runs on the keys that lie this many bytes after each operand, for a whole number of batches. */
  void
  Run(std::byte * arena, int keyBytes, std::int32_t bytes) const;

  std::vector<Instruction> instructions;
  std::int32_t             scratchBytes = 0;
};

/** Where the first tile's sample or result at a position is, in bytes after the scratch space. */
using Addressing = std::function<std::int32_t(const Triple &)>;

/** For a network without loops. */
Program
Assemble(const std::vector<Step> & steps, const Addressing & sample, const Addressing & result);
} // namespace cudamicroscopy::median
