// SPDX-License-Identifier: Apache-2.0
// Highway compiles this file once for each instruction set.
#include "median/Program.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "median/ProgramSimd.cxx"
// Later extensions of AVX-512 and earlier ones of SSE bring nothing to min and max.
#define HWY_DISABLED_TARGETS (HWY_AVX10_2 | HWY_AVX3_SPR | HWY_AVX3_ZEN4 | HWY_AVX3_DL | HWY_SSSE3)
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cudamicroscopy::median::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

template <typename T, bool VLow, bool VHigh>
HWY_INLINE void
Compare(const T * a, const T * b, T * low, T * high)
{
  constexpr std::size_t         count = Program::BatchBytes / sizeof(T);
  const hn::CappedTag<T, count> tag;
  HWY_UNROLL(8)
  for (std::size_t i = 0; i < count; i += hn::Lanes(tag))
  {
    const auto first = hn::LoadU(tag, a + i);
    const auto second = hn::LoadU(tag, b + i);
    if constexpr (VLow)
    {
      hn::StoreU(hn::Min(first, second), tag, low + i);
    }
    if constexpr (VHigh)
    {
      hn::StoreU(hn::Max(first, second), tag, high + i);
    }
  }
}

template <typename T>
void
RunOn(const Program & program, std::byte * arena, std::int32_t bytes)
{
  const std::int32_t scratchBytes = program.scratchBytes;
  for (std::int32_t done = 0; done < bytes; done += Program::BatchBytes)
  {
    const auto at = [=](std::int32_t offset) {
      return reinterpret_cast<T *>(arena + offset + (offset < scratchBytes ? 0 : done));
    };
    for (const auto [a, b, low, high] : program.instructions)
    {
      if (low == Program::Unneeded)
      {
        Compare<T, false, true>(at(a), at(b), nullptr, at(high));
      }
      else if (high == Program::Unneeded)
      {
        Compare<T, true, false>(at(a), at(b), at(low), nullptr);
      }
      else
      {
        Compare<T, true, true>(at(a), at(b), at(low), at(high));
      }
    }
  }
}

void
RunProgram(const Program & program, std::byte * arena, int keyBytes, std::int32_t bytes)
{
  const auto run = keyBytes == 1   ? RunOn<std::int8_t>
                   : keyBytes == 2 ? RunOn<std::int16_t>
                   : keyBytes == 4 ? RunOn<std::int32_t>
                                   : RunOn<std::int64_t>;
  run(program, arena, bytes);
}
} // namespace cudamicroscopy::median::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cudamicroscopy::median
{
HWY_EXPORT(RunProgram);

void
Program::Run(std::byte * arena, int keyBytes, std::int32_t bytes) const
{
  HWY_DYNAMIC_DISPATCH(RunProgram)(*this, arena, keyBytes, bytes);
}
} // namespace cudamicroscopy::median
#endif
