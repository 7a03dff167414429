// SPDX-License-Identifier: Apache-2.0
#include "cuda/Transfer.h"

#include "core/Maths.h"
#include "cpu/CopyPastCache.h"
#include "cpu/Parallel.h"
#include "cuda/DeviceGuard.h"
#include "cuda/PinnedRing.h"
#include "cuda/Runtime.h"
#include "cuda/Traffic.h"

#include <array>
#include <cstring>
#include <thread>

namespace cudamicroscopy::cuda
{
namespace
{
/** What a thread copies at a time. */
constexpr Index ChunkBytes = 128 << 10;
/** A shorter transfer wakes fewer threads, and takes smaller blocks so that copying and the link overlap. */
constexpr Index ShortBytes = 8 << 20;

/** Calls copy(host, position, bytes) for each contiguous run of the view between two positions of its dense form. */
template <typename TByte, typename TCopy>
void
ForEachRun(const View<TByte> & view, Index begin, Index end, const TCopy & copy)
{
  const Extent size = view.size;
  const Index  run = view.IsDense() ? size.Count() : view.rowStride == size.x ? size.x * size.y : size.x;
  for (Index at = begin; at < end;)
  {
    const Index row = at / size.x;
    const Index bytes = Min(run - at % run, end - at);
    copy(&view(at % size.x, row % size.y, row / size.y), at - begin, bytes);
    at += bytes;
  }
}

/** Takes one transfer through a ring, in blocks that are each one call to the driver.
 *
 * Threads take the chunks of the blocks in order. The one with a block's first chunk waits for its slot, and the one
 * that finishes it passes it on; the rest stay out of the driver, whose lock would put them to sleep. */
class Relay
{
public:
  Relay(Index bytes, const TransferRoute & route)
    : m_Bytes(bytes)
    , m_BlockBytes(bytes < ShortBytes ? PinnedRing::SlotBytes / 2 : PinnedRing::SlotBytes)
    , m_Route(route)
    , m_Guard(route.device)
    , m_Ring(route.device, route.stream, Blocks())
  {}

  /** Calls copy(pinned, begin, end) for each chunk, and done(block) for each block whose chunks are copied. */
  template <typename TCopy, typename TDone>
  void
  Run(const TCopy & copy, const TDone & done)
  {
    const unsigned threads = Min(m_Route.threads, m_Bytes < ShortBytes ? 8U : 12U);
    cpu::ParallelRuns(threads, m_Bytes, ChunkBytes, [&](Index begin, Index end) {
      try
      {
        RunChunk(begin, end, copy, done);
      }
      catch (...)
      {
        m_Failed = true;
        throw;
      }
    });
  }

  /** Puts a block on the link, by link(pinned, position, bytes). There may be no such block. */
  template <typename TLink>
  void
  Send(Index block, const TLink & link)
  {
    if (block < Blocks())
    {
      link(m_Ring.Data(block), block * m_BlockBytes, BytesOf(block));
      m_Ring.Mark(block);
    }
  }

  /** Sends the first block of each slot, as soon as earlier transfers are done with that. */
  template <typename TLink>
  void
  SendFirstRound(const TLink & link)
  {
    for (Index block = 0; block < Min(Blocks(), PinnedRing::Slots); ++block)
    {
      m_Ring.Wait(block);
      Send(block, link);
    }
  }

private:
  struct alignas(64) Slot
  {
    /** How many blocks have been let in, and passed on. */
    std::atomic<Index> opened{ 0 };
    std::atomic<Index> closed{ 0 };
    std::atomic<Index> copiedBytes{ 0 };
  };

  Index
  Blocks() const
  {
    return DivideRoundingUp(m_Bytes, m_BlockBytes);
  }

  Index
  BytesOf(Index block) const
  {
    return Min(m_BlockBytes, m_Bytes - block * m_BlockBytes);
  }

  /** Spins, since waking a thread takes longer than a block does. False if another thread has failed. */
  bool
  Await(const std::atomic<Index> & counter, Index value) const
  {
    while (counter != value && !m_Failed)
    {
      std::this_thread::yield();
    }
    return !m_Failed;
  }

  template <typename TCopy, typename TDone>
  void
  RunChunk(Index begin, Index end, const TCopy & copy, const TDone & done)
  {
    const Index block = begin / m_BlockBytes;
    const Index round = block / PinnedRing::Slots;
    Slot &      slot = m_Slots[block % PinnedRing::Slots];
    if (begin % m_BlockBytes == 0 && Await(slot.closed, round))
    {
      const DeviceGuard guard(m_Route.device);
      m_Ring.Wait(block);
      ++slot.opened;
    }
    if (!Await(slot.opened, round + 1))
    {
      return;
    }
    copy(m_Ring.Data(block) + begin % m_BlockBytes, begin, end);
    const Index copied = slot.copiedBytes += end - begin;
    if (copied == BytesOf(block))
    {
      const DeviceGuard guard(m_Route.device);
      done(block);
      slot.copiedBytes = 0;
      ++slot.closed;
    }
  }

  Index                               m_Bytes;
  Index                               m_BlockBytes;
  TransferRoute                       m_Route;
  DeviceGuard                         m_Guard;
  PinnedRing                          m_Ring;
  std::atomic<bool>                   m_Failed{ false };
  std::array<Slot, PinnedRing::Slots> m_Slots;
};
} // namespace

void
Upload(const View<const std::byte> & host, std::byte * device, const TransferRoute & route)
{
  uploadedBytes += host.size.Count();
  const auto link = [&](const std::byte * pinned, Index at, Index bytes) {
    Check(cudaMemcpyAsync(device + at, pinned, bytes, cudaMemcpyHostToDevice, route.stream), "uploading");
  };
  Relay relay(host.size.Count(), route);
  relay.Run(
    [&](std::byte * pinned, Index begin, Index end) {
      // The link reads a core's cache much more slowly than main memory.
      ForEachRun(host, begin, end, [&](const std::byte * from, Index at, Index bytes) {
        cpu::CopyPastCache(pinned + at, from, bytes);
      });
      cpu::FinishCopiesPastCache();
    },
    [&](Index block) { relay.Send(block, link); });
}

void
Download(const std::byte * device, const View<std::byte> & host, const TransferRoute & route)
{
  downloadedBytes += host.size.Count();
  const auto link = [&](std::byte * pinned, Index at, Index bytes) {
    Check(cudaMemcpyAsync(pinned, device + at, bytes, cudaMemcpyDeviceToHost, route.stream), "downloading");
  };
  Relay relay(host.size.Count(), route);
  relay.SendFirstRound(link);
  relay.Run(
    [&](const std::byte * pinned, Index begin, Index end) {
      ForEachRun(host, begin, end, [&](std::byte * to, Index at, Index bytes) { std::memcpy(to, pinned + at, bytes); });
    },
    [&](Index block) { relay.Send(block + PinnedRing::Slots, link); });
}
} // namespace cudamicroscopy::cuda
