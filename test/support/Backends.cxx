// SPDX-License-Identifier: Apache-2.0
#include "support/Backends.h"

#include "itkCudaMicroscopyRuntime.h"
#include "itkMacro.h"

namespace cudamicroscopy::test
{
void
NeedGpu()
{
  const std::string reason = itk::CudaMicroscopyRuntime::GetWhyCudaIsUnavailable(0);
  if (!reason.empty())
  {
    ASSERT_NE(DefaultBackend(), Backend::Cuda) << reason;
    GTEST_SKIP() << reason;
  }
}

std::string
ErrorOf(const std::function<void()> & code)
{
  try
  {
    code();
  }
  catch (const itk::ExceptionObject & error)
  {
    return error.GetDescription();
  }
  catch (const std::exception & error)
  {
    return error.what();
  }
  return "";
}
} // namespace cudamicroscopy::test
