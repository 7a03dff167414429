// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "itksys/SystemTools.hxx"

#include <gtest/gtest.h>
#include <hwy/targets.h>

/** Runs checks as on other machines than this one. */
namespace cudamicroscopy::test
{
template <typename TCheck>
void
OnEveryInstructionSet(const TCheck & check)
{
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets())
  {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

/** With the shared memory of a card that gives a block so many kilobytes. */
template <typename TCheck>
void
WithSharedMemoryOf(std::initializer_list<int> sizes, const TCheck & check)
{
  const std::string variable = "CUDA_MICROSCOPY_SHARED_KB";
  std::string       before;
  const bool        wasSet = itksys::SystemTools::GetEnv(variable, before);
  for (const int kilobytes : sizes)
  {
    SCOPED_TRACE(kilobytes);
    itksys::SystemTools::PutEnv(variable + '=' + std::to_string(kilobytes));
    check();
  }
  wasSet ? itksys::SystemTools::PutEnv(variable + '=' + before) : itksys::SystemTools::UnPutEnv(variable);
}
} // namespace cudamicroscopy::test
