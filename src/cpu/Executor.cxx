// SPDX-License-Identifier: Apache-2.0
#include "cpu/Executor.h"

#include "cpu/Fft.h"
#include "cpu/HostMemory.h"
#include "cpu/Parallel.h"

#include <cstring>
#include <new>

namespace cudamicroscopy::cpu
{
namespace
{
constexpr Index            TaskBytes = 1 << 20;
constexpr std::align_val_t CacheLine{ 64 };
} // namespace

Executor::Executor(unsigned threads)
  : cudamicroscopy::Executor(Memory::Host, threads == 0 ? DefaultThreads() : threads)
{}

Index
Executor::AvailableBytes() const
{
  return AvailableHostBytes();
}

std::shared_ptr<void>
Executor::AllocateBytes(Index bytes)
{
  RequireHostMemory(static_cast<double>(bytes), "A working array", "use a smaller image or a larger machine");
  std::shared_ptr<void> memory(::operator new(bytes, CacheLine),
                               [](void * data) { ::operator delete(data, CacheLine); });
  AdviseLargePages(memory.get(), bytes);
  return memory;
}

void
Executor::ZeroBytes(void * data, Index bytes)
{
  ParallelRuns(Threads(), bytes, TaskBytes, [&](Index begin, Index end) {
    std::memset(static_cast<std::byte *>(data) + begin, 0, end - begin);
  });
}

void
Executor::CopyBytes(const View<const std::byte> & from, const View<std::byte> & to)
{
  Require(from.memory == Memory::Host && to.memory == Memory::Host,
          "The CPU back end cannot reach an array on the GPU; choose the CUDA back end.");
  CopyOnHost(from, to, Threads());
}

void
Executor::Transform(const FftJob & job)
{
  cpu::Transform(job, Threads());
}

void
CopyOnHost(const View<const std::byte> & from, const View<std::byte> & to, unsigned threads)
{
  const Extent size = from.size;
  ParallelRuns(threads, size.y * size.z, TaskBytes / size.x, [&](Index begin, Index end) {
    for (Index row = begin; row < end; ++row)
    {
      std::memcpy(&to(0, row % size.y, row / size.y), &from(0, row % size.y, row / size.y), size.x);
    }
  });
}
} // namespace cudamicroscopy::cpu
