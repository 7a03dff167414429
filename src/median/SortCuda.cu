// SPDX-License-Identifier: Apache-2.0
#include "median/SortCuda.h"

#include "cuda/Runtime.h"

#include <cub/device/device_radix_sort.cuh>

namespace cudamicroscopy::median
{
EntrySorter::EntrySorter(cuda::Executor & executor, Index capacity)
  : m_Executor(executor)
  , m_Entries(executor.Allocate<std::uint64_t>({ capacity }))
  , m_Spare(executor.Allocate<std::uint64_t>({ capacity }))
{}

void
EntrySorter::Sort(Index count, int firstBit, int bits)
{
  cub::DoubleBuffer<std::uint64_t> buffers(m_Entries.data, m_Spare.data);
  std::size_t                      bytes = 0;
  const auto                       sort = [&](void * scratch) {
    cuda::Check(cub::DeviceRadixSort::SortKeys(
                  scratch, bytes, buffers, static_cast<int>(count), firstBit, firstBit + bits, m_Executor.Stream()),
                "sorting");
  };
  sort(nullptr);
  sort(m_Executor.Allocate<std::byte>({ static_cast<Index>(bytes) }).data);
  if (buffers.Current() != m_Entries.data)
  {
    std::swap(m_Entries, m_Spare);
  }
}
} // namespace cudamicroscopy::median
