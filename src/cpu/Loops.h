// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cpu/Executor.h"
#include "cpu/Parallel.h"

#include <array>

// Where Clang is told that iterations are independent, their lanes share any temporary that stays in memory, such as a
// struct chosen by ?:. So INDEPENDENT_ITERATIONS is for bodies of plain arithmetic, and INDEPENDENT_CALLS for any
// other.
#if defined(__clang__)
#  define INDEPENDENT_CALLS _Pragma("clang loop vectorize(enable)")
#  define INDEPENDENT_ITERATIONS _Pragma("clang loop vectorize(assume_safety)")
#  define NEVER_UNROLLED _Pragma("clang loop unroll(disable) interleave_count(1)")
#elif defined(__GNUC__)
#  define INDEPENDENT_CALLS _Pragma("GCC ivdep")
#  define INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#  define NEVER_UNROLLED _Pragma("GCC unroll 1")
#else
#  define INDEPENDENT_CALLS
#  define INDEPENDENT_ITERATIONS
#  define NEVER_UNROLLED
#endif

namespace cudamicroscopy::cpu
{
namespace detail
{
/** The pixels of one task: enough to repay waking a thread. */
constexpr Index TaskPixels = 1 << 15;

#if defined(__GNUC__) && defined(__x86_64__)
template <typename TCode>
__attribute__((target("avx2,fma"), flatten)) void
RunWithAvx2(const TCode & code)
{
  code();
}
#endif
} // namespace detail

/** Runs code with all that it calls inlined and compiled for AVX2, where the processor has that. */
template <typename TCode>
void
Vectorized(const TCode & code)
{
#if defined(__GNUC__) && defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
  {
    detail::RunWithAvx2(code);
    return;
  }
#endif
  code();
}

/** Calls body(x, y, z) for every pixel, in any order. No call may read what another writes. */
template <typename TBody>
void
ForEach(Executor & executor, Extent size, const TBody & body)
{
  if (size.Count() == 0)
  {
    return;
  }
  ParallelRuns(executor.Threads(), size.y * size.z, detail::TaskPixels / size.x, [&](Index begin, Index end) {
    Vectorized([&] {
      const TBody local = body; // a copy cannot alias the pixels, so its captures stay in registers
      const Index width = size.x;
      for (Index row = begin; row < end; ++row)
      {
        const Index y = row % size.y;
        const Index z = row / size.y;
        INDEPENDENT_CALLS
        for (Index x = 0; x < width; ++x)
        {
          local(x, y, z);
        }
      }
    });
  });
}

/** results(z) = the combination of map(x, y, z) over slice z, in an order that depends on the size alone.
 * As in ForEach, map is called once a pixel and may write. */
template <typename T, typename TCombine, typename TMap>
void
Reduce(Executor & executor, Extent size, const View<T> & results, T identity, TCombine combine, const TMap & map)
{
  const Index    rowsPerTask = Max<Index>(detail::TaskPixels / Max<Index>(size.x, 1), 1);
  const Index    tasksPerSlice = DivideRoundingUp(size.y, rowsPerTask);
  std::vector<T> partial(tasksPerSlice * size.z, identity);
  ParallelFor(executor.Threads(), tasksPerSlice * size.z, [&](Index task) {
    Vectorized([&] {
      // One running value a SIMD lane lets the loop vectorise with no reordering by the compiler.
      constexpr Index          laneCount = 64;
      std::array<T, laneCount> lanes;
      lanes.fill(identity);
      const TMap  local = map;
      const Index z = task / tasksPerSlice;
      const Index top = task % tasksPerSlice * rowsPerTask;
      for (Index y = top; y < Min(top + rowsPerTask, size.y); ++y)
      {
        for (Index left = 0; left < size.x; left += laneCount)
        {
          const Index width = Min(laneCount, size.x - left);
          INDEPENDENT_CALLS
          for (Index i = 0; i < width; ++i)
          {
            lanes[i] = combine(lanes[i], local(left + i, y, z));
          }
        }
      }
      for (const T & lane : lanes)
      {
        partial[task] = combine(partial[task], lane);
      }
    });
  });
  for (Index z = 0; z < size.z; ++z)
  {
    results(z) = identity;
    for (Index i = 0; i < tasksPerSlice; ++i)
    {
      results(z) = combine(results(z), partial[z * tasksPerSlice + i]);
    }
  }
}
} // namespace cudamicroscopy::cpu
