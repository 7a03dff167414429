// SPDX-License-Identifier: Apache-2.0
#include "cuda/Transfer.h"

#include "core/Maths.h"
#include "cpu/Parallel.h"
#include "cuda/Runtime.h"
#include "cuda/Traffic.h"

#include <cstring>
#include <list>
#include <map>
#include <mutex>

namespace cudamicroscopy::cuda
{
namespace
{
constexpr Index    BlockBytes = 2 << 20;
constexpr Index    SmallestPiece = 256 << 10;
constexpr unsigned MostThreads = 12;
/** Two for each thread: one being filled while the other is on the link. */
constexpr std::size_t MostIdleBlocks = 2 * MostThreads;

struct PinnedBlock
{
  PinnedBlock()
  {
    Check(cudaMallocHost(&data, BlockBytes), "pinning host memory");
  }
  PinnedBlock(const PinnedBlock &) = delete;
  PinnedBlock &
  operator=(const PinnedBlock &) = delete;
  ~PinnedBlock()
  {
    cudaFreeHost(data);
  }

  void * data = nullptr;
  Event  lastCopy;
};

using Blocks = std::list<PinnedBlock>;

std::mutex idleMutex;

/** By device, oldest first. Never destroyed: CUDA may be gone by then. */
std::map<int, Blocks> &
IdleBlocks()
{
  static auto * const blocks = new std::map<int, Blocks>;
  return *blocks;
}

/** A block for one thread's sole use, with no copy in flight. */
class Lease
{
public:
  explicit Lease(int device)
    : m_Device(device)
  {
    {
      const std::lock_guard lock(idleMutex);
      Blocks &              idle = IdleBlocks()[device];
      if (!idle.empty() && (idle.size() >= MostIdleBlocks / 2 || idle.front().lastCopy.HasPassed()))
      {
        m_Held.splice(m_Held.end(), idle, idle.begin());
      }
    }
    if (m_Held.empty())
    {
      m_Held.emplace_back();
    }
    m_Held.front().lastCopy.Wait();
  }
  Lease(const Lease &) = delete;
  Lease &
  operator=(const Lease &) = delete;
  ~Lease()
  {
    const std::lock_guard lock(idleMutex);
    Blocks &              idle = IdleBlocks()[m_Device];
    idle.splice(idle.end(), m_Held);
  }

  PinnedBlock &
  Block()
  {
    return m_Held.front();
  }

private:
  int    m_Device;
  Blocks m_Held;
};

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

template <typename TMove>
void
ForEachPiece(Index bytes, const TransferRoute & route, const TMove & move)
{
  const unsigned threads = Min(route.threads, MostThreads);
  const Index    piece = Clamp(bytes / (2 * threads) / SmallestPiece * SmallestPiece, SmallestPiece, BlockBytes);
  cpu::ParallelRuns(threads, bytes, piece, [&](Index begin, Index end) {
    const DeviceGuard guard(route.device);
    Lease             lease(route.device);
    move(lease.Block(), begin, end);
  });
}
} // namespace

void
Upload(const View<const std::byte> & host, std::byte * device, const TransferRoute & route)
{
  uploadedBytes += host.size.Count();
  ForEachPiece(host.size.Count(), route, [&](PinnedBlock & block, Index begin, Index end) {
    ForEachRun(host, begin, end, [&](const std::byte * from, Index at, Index bytes) {
      std::memcpy(static_cast<std::byte *>(block.data) + at, from, bytes);
    });
    Check(cudaMemcpyAsync(device + begin, block.data, end - begin, cudaMemcpyHostToDevice, route.stream), "uploading");
    block.lastCopy.Record(route.stream);
  });
}

void
Download(const std::byte * device, const View<std::byte> & host, const TransferRoute & route)
{
  downloadedBytes += host.size.Count();
  ForEachPiece(host.size.Count(), route, [&](PinnedBlock & block, Index begin, Index end) {
    Check(cudaMemcpyAsync(block.data, device + begin, end - begin, cudaMemcpyDeviceToHost, route.stream),
          "downloading");
    block.lastCopy.Record(route.stream);
    block.lastCopy.Wait();
    ForEachRun(host, begin, end, [&](std::byte * to, Index at, Index bytes) {
      std::memcpy(to, static_cast<const std::byte *>(block.data) + at, bytes);
    });
  });
}

void
ReleasePinnedBlocks()
{
  const std::lock_guard lock(idleMutex);
  IdleBlocks().clear();
}
} // namespace cudamicroscopy::cuda
