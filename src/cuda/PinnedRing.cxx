// SPDX-License-Identifier: Apache-2.0
#include "cuda/PinnedRing.h"

#include "core/Maths.h"
#include "cuda/DeviceGuard.h"
#include "cuda/Runtime.h"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>

namespace cudamicroscopy::cuda
{
struct PinnedRing::Memory
{
  struct Slot
  {
    std::unique_ptr<void, decltype(&cudaFreeHost)> data{ nullptr, cudaFreeHost };
    Event                                          lastCopy;
  };

  Slot &
  SlotOf(Index block)
  {
    return slots[(first + block) % Slots];
  }

  /** Whether the last transfer is still waiting for its stream. */
  bool
  IsBusy()
  {
    return blocks > 0 && !SlotOf(blocks - 1).lastCopy.HasPassed();
  }

  std::array<Slot, Slots> slots;
  /** Of the present transfer, or else the last. */
  int          device = 0;
  cudaStream_t stream = nullptr;
  Index        first = 0;
  Index        blocks = 0;
};

namespace
{
using Rings = std::vector<std::unique_ptr<PinnedRing::Memory>>;

std::mutex idleMutex;

/** By device, oldest first. Never destroyed: CUDA may be gone by then. */
std::map<int, Rings> &
IdleRings()
{
  static auto * const rings = new std::map<int, Rings>;
  return *rings;
}

/** Passes over a few rings that would make this stream wait for another. */
std::unique_ptr<PinnedRing::Memory>
Borrow(int device, cudaStream_t stream)
{
  constexpr std::size_t mostPassedOver = 3;
  const std::lock_guard lock(idleMutex);
  Rings &               idle = IdleRings()[device];
  auto                  found = std::find_if(
    idle.begin(), idle.end(), [&](const auto & ring) { return ring->stream == stream || !ring->IsBusy(); });
  if (found == idle.end() && idle.size() <= mostPassedOver)
  {
    return std::make_unique<PinnedRing::Memory>();
  }
  found = found == idle.end() ? idle.begin() : found;
  auto ring = std::move(*found);
  idle.erase(found);
  return ring;
}
} // namespace

PinnedRing::PinnedRing(int device, cudaStream_t stream, Index blocks)
  : m_Memory(Borrow(device, stream))
{
  Memory & ring = *m_Memory;
  // Even small transfers move on: the link is slow to write to memory that a core has just read.
  ring.first = (ring.first + ring.blocks) % Slots;
  ring.device = device;
  ring.stream = stream;
  ring.blocks = blocks;
  for (Index block = 0; block < Min(blocks, Slots); ++block)
  {
    if (Data(block) == nullptr)
    {
      void * data = nullptr;
      Check(cudaMallocHost(&data, SlotBytes), "pinning host memory");
      ring.SlotOf(block).data.reset(data);
    }
  }
}

PinnedRing::~PinnedRing()
{
  const std::lock_guard lock(idleMutex);
  Rings &               idle = IdleRings()[m_Memory->device];
  idle.push_back(std::move(m_Memory));
}

std::byte *
PinnedRing::Data(Index block) const
{
  return static_cast<std::byte *>(m_Memory->SlotOf(block).data.get());
}

void
PinnedRing::Mark(Index block)
{
  m_Memory->SlotOf(block).lastCopy.Record(m_Memory->stream);
}

void
PinnedRing::Wait(Index block) const
{
  m_Memory->SlotOf(block).lastCopy.Wait();
}

void
ReleasePinnedRings()
{
  const std::lock_guard lock(idleMutex);
  for (auto & [device, rings] : IdleRings())
  {
    const DeviceGuard guard(device);
    rings.clear();
  }
}
} // namespace cudamicroscopy::cuda
