// SPDX-License-Identifier: Apache-2.0
#include "cpu/CopyPastCache.h"

#include "core/Maths.h"

#include <cstring>
#include <hwy/cache_control.h>
#include <hwy/highway.h>

namespace cudamicroscopy::cpu
{
void
CopyPastCache(std::byte * to, const std::byte * from, Index bytes)
{
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::CappedTag<std::uint8_t, 16> tag;
  constexpr Index                       line = 64;
  constexpr Index                       page = 4096;
  // Part of a line would cost a round trip to main memory, so the ends go through the cache.
  const Index begin = Min(static_cast<Index>(-reinterpret_cast<std::uintptr_t>(to) % line), bytes);
  const Index end = bytes - (bytes - begin) % line;
  std::memcpy(to, from, begin);
  for (Index start = begin; start < end; start += line)
  {
    // The processor's own prefetching stops at the end of a page.
    hwy::Prefetch(from + Min(start + page, end - 1));
    for (Index at = start; at < start + line; at += static_cast<Index>(hn::Lanes(tag)))
    {
      hn::Stream(hn::LoadU(tag, reinterpret_cast<const std::uint8_t *>(from + at)),
                 tag,
                 reinterpret_cast<std::uint8_t *>(to + at));
    }
  }
  std::memcpy(to + end, from + end, bytes - end);
}

void
FinishCopiesPastCache()
{
  hwy::FlushStream();
}
} // namespace cudamicroscopy::cpu
