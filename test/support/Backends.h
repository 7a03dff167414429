// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Context.h"
#include "core/Error.h"
#include "itkCudaMicroscopyEnums.h"

#include <gmock/gmock.h>

namespace cudamicroscopy::test
{
using ItkBackend = itk::CudaMicroscopyEnums::Backend;

/** Without a usable GPU, skips the test, or fails it if CUDA_MICROSCOPY_BACKEND is cuda. Call it from SetUp. */
void
NeedGpu();

class GpuTest : public testing::Test
{
protected:
  void
  SetUp() override
  {
    NeedGpu();
  }
};

/** The fixture of numerical tests: using Name = BackendTest; ON_BOTH_BACKENDS(Name); TEST_P(Name, ...). */
class BackendTest : public testing::TestWithParam<ItkBackend>
{
protected:
  void
  SetUp() override
  {
    if (GetParam() == ItkBackend::CUDA)
    {
      NeedGpu();
    }
  }

  static Context
  MakeContext()
  {
    Context context;
    context.backend = static_cast<Backend>(GetParam());
    return context;
  }

  /** As --backend takes it. */
  static std::string
  BackendName()
  {
    return GetParam() == ItkBackend::CUDA ? "cuda" : "cpu";
  }
};

#define ON_BOTH_BACKENDS(suite)                                                                                        \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values(ItkBackend::CPU, ItkBackend::CUDA), [](const auto & instance) {    \
    return instance.param == ItkBackend::CUDA ? "Cuda" : "Cpu";                                                        \
  })

/** The message of what the code throws; empty if it throws nothing. */
std::string
ErrorOf(const std::function<void()> & code);

#define EXPECT_ERROR(statement, part) EXPECT_THAT(ErrorOf([&] { statement; }), testing::HasSubstr(part))
} // namespace cudamicroscopy::test
