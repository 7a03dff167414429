// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Context.h"
#include "core/Executor.h"

struct CUstream_st;

namespace cudamicroscopy::cuda
{
class DeviceGuard;

/** The CUDA back end: one stream on one device, which is current on the constructing thread while this lives. */
class Executor final : public cudamicroscopy::Executor
{
public:
  explicit Executor(const Context & context);
  ~Executor() override;

  int
  Device() const
  {
    return m_Device;
  }

  CUstream_st *
  Stream() const
  {
    return m_Stream;
  }

  /** The most shared memory that a block may have. CUDA_MICROSCOPY_SHARED_KB lowers it, to act like a smaller card. */
  Index
  SharedBytesPerBlock() const;

  int
  Multiprocessors() const;

  Index
  AvailableBytes() const override;
  void
  Synchronize() override;

protected:
  std::shared_ptr<void>
  AllocateBytes(Index bytes) override;
  void
  ZeroBytes(void * data, Index bytes) override;
  void
  CopyBytes(const View<const std::byte> & from, const View<std::byte> & to) override;
  void
  Transform(const FftJob & job) override;

private:
  void
  CopyOnDevice(const View<const std::byte> & from, const View<std::byte> & to);

  std::unique_ptr<DeviceGuard> m_Guard;
  int                          m_Device;
  bool                         m_OwnsStream;
  CUstream_st *                m_Stream;
  Index                        m_Limit;
  Index                        m_Allocated = 0;
};
} // namespace cudamicroscopy::cuda
