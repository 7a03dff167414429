// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Executor.h"

namespace cudamicroscopy::cpu
{
/** The CPU back end. Calls finish before they return. */
class Executor final : public cudamicroscopy::Executor
{
public:
  /** 0 threads is ITK's default. */
  explicit Executor(unsigned threads = 0);

  Index
  AvailableBytes() const override;
  void
  Synchronize() override
  {}

protected:
  std::shared_ptr<void>
  AllocateBytes(Index bytes) override;
  void
  ZeroBytes(void * data, Index bytes) override;
  void
  CopyBytes(const View<const std::byte> & from, const View<std::byte> & to) override;
  void
  Transform(const FftJob & job) override;
};

/** Copies between host views of one size. */
void
CopyOnHost(const View<const std::byte> & from, const View<std::byte> & to, unsigned threads);
} // namespace cudamicroscopy::cpu
