// SPDX-License-Identifier: Apache-2.0
#include "cuda/Executor.h"

#include "cpu/Executor.h"
#include "cpu/Parallel.h"
#include "cuda/Cufft.h"
#include "cuda/DeviceGuard.h"
#include "cuda/Inspection.h"
#include "cuda/MemoryPool.h"
#include "cuda/Runtime.h"
#include "cuda/Transfer.h"

#include <cstdlib>
#include <limits>

namespace cudamicroscopy::cuda
{
namespace
{
std::unique_ptr<DeviceGuard>
Select(int device)
{
  Check(StandInCard::current != nullptr ? StandInCard::current->jobStatus : cudaSuccess, "selecting the GPU");
  return std::make_unique<DeviceGuard>(device);
}
} // namespace

Executor::Executor(const Context & context)
  : cudamicroscopy::Executor(Memory::Device, context.threads == 0 ? cpu::DefaultThreads() : context.threads)
  , m_Guard(Select(context.device))
  , m_Device(context.device)
  , m_OwnsStream(!context.stream)
  , m_Stream(static_cast<cudaStream_t>(context.stream.value_or(nullptr)))
  , m_Limit(context.deviceMemoryLimit > 0 ? context.deviceMemoryLimit : std::numeric_limits<Index>::max())
{
  if (m_OwnsStream)
  {
    Check(cudaStreamCreateWithFlags(&m_Stream, cudaStreamNonBlocking), "creating a stream");
  }
}

Executor::~Executor()
{
  if (m_OwnsStream)
  {
    cudaStreamSynchronize(m_Stream);
    cudaStreamDestroy(m_Stream);
  }
}

Index
Executor::SharedBytesPerBlock() const
{
  const Index  bytes = Attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, m_Device);
  const char * cap = std::getenv("CUDA_MICROSCOPY_SHARED_KB");
  return cap != nullptr ? Min<Index>(bytes, std::strtoll(cap, nullptr, 10) * 1024) : bytes;
}

int
Executor::Multiprocessors() const
{
  return Attribute(cudaDevAttrMultiProcessorCount, m_Device);
}

Index
Executor::AvailableBytes() const
{
  constexpr Index reserve = 128 << 20; // for kernels that are loaded later, and the pool's rounding
  return Max<Index>(Min(m_Limit - m_Allocated, FreeDeviceBytes(m_Device) - reserve), 0);
}

void
Executor::Synchronize()
{
  Check(cudaStreamSynchronize(m_Stream), "running the job");
}

std::shared_ptr<void>
Executor::AllocateBytes(Index bytes)
{
  if (bytes == 0)
  {
    return nullptr;
  }
  const bool allowed = bytes <= m_Limit - m_Allocated;
  void *     data = allowed ? AllocatePooled(m_Device, bytes, m_Stream) : nullptr;
  if (data == nullptr)
  {
    throw GpuUnavailable(Concatenate("The job needs at least ",
                                     DescribeBytes(static_cast<double>(m_Allocated + bytes)),
                                     " of GPU memory, more than ",
                                     allowed ? "is free; free some" : "the device memory limit; raise it",
                                     " or choose the CPU back end."));
  }
  m_Allocated += bytes;
  return { data, [this, bytes](void * freed) {
            FreePooled(m_Device, freed, m_Stream);
            m_Allocated -= bytes;
          } };
}

void
Executor::ZeroBytes(void * data, Index bytes)
{
  Check(cudaMemsetAsync(data, 0, bytes, m_Stream), "clearing memory");
}

void
Executor::CopyBytes(const View<const std::byte> & from, const View<std::byte> & to)
{
  const TransferRoute route{ m_Device, m_Stream, Threads() };
  if (from.memory == to.memory)
  {
    from.memory == Memory::Host ? cpu::CopyOnHost(from, to, Threads()) : CopyOnDevice(from, to);
  }
  else if (from.memory == Memory::Host)
  {
    const auto dense = to.IsDense() ? Array<std::byte>{ to, nullptr } : Allocate<std::byte>(to.size);
    Upload(from, dense.data, route);
    if (dense.owner)
    {
      CopyOnDevice(dense, to);
    }
  }
  else
  {
    const auto dense = from.IsDense() ? Array<std::byte>{} : Allocate<std::byte>(from.size);
    if (dense.owner)
    {
      CopyOnDevice(from, dense);
    }
    Download(dense.owner ? dense.data : from.data, to, route);
  }
}

void
Executor::CopyOnDevice(const View<const std::byte> & from, const View<std::byte> & to)
{
  const Extent size = from.size;
  if (from.IsDense() && to.IsDense())
  {
    Check(cudaMemcpyAsync(to.data, from.data, size.Count(), cudaMemcpyDeviceToDevice, m_Stream), "copying");
    return;
  }
  if (size.y == 1 && size.z > 1)
  {
    // One row of each slice: a single copy, with the slices as its rows.
    const Extent rows{ size.x, size.z, 1 };
    CopyOnDevice({ from.data, rows, from.sliceStride, 0, from.memory },
                 { to.data, rows, to.sliceStride, 0, to.memory });
    return;
  }
  for (Index z = 0; z < size.z; ++z)
  {
    Check(cudaMemcpy2DAsync(&to(0, 0, z),
                            Max(to.rowStride, size.x),
                            &from(0, 0, z),
                            Max(from.rowStride, size.x),
                            size.x,
                            size.y,
                            cudaMemcpyDeviceToDevice,
                            m_Stream),
          "copying");
  }
}

void
Executor::Transform(const FftJob & job)
{
  cuda::Transform(job, *this);
}
} // namespace cudamicroscopy::cuda
