// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/View.h"

#include <cuda_runtime_api.h>

namespace cudamicroscopy::cuda
{
/** Pinned host memory on loan to one transfer, whose blocks take the slots in turn. The device must be current. */
class PinnedRing
{
public:
  static constexpr Index Slots = 16;
  static constexpr Index SlotBytes = 2 << 20;

  PinnedRing(int device, cudaStream_t stream, Index blocks);
  PinnedRing(const PinnedRing &) = delete;
  PinnedRing &
  operator=(const PinnedRing &) = delete;
  ~PinnedRing();

  std::byte *
  Data(Index block) const;

  /** Notes that the stream has just been given a copy to or from a block's slot. */
  void
  Mark(Index block);

  /** Waits for the last copy marked on a block's slot, which may be an earlier transfer's. */
  void
  Wait(Index block) const;

  struct Memory;

private:
  std::unique_ptr<Memory> m_Memory;
};

/** Frees the rings that are not on loan. */
void
ReleasePinnedRings();
} // namespace cudamicroscopy::cuda
