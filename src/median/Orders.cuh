// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "median/NetworkList.h"

#define NETWORK_FUNCTION __device__ __forceinline__

/** What the GPU's generated networks are made of. */
namespace cudamicroscopy::median
{
/** Where a network reads or writes: a place in an array whose strides are constants. */
template <typename T, int VColumn = 1, int VRow = 0, int VSlice = 0>
struct Cursor
{
  __device__ __forceinline__ T &
  operator()(int x, int y, int z) const
  {
    return data[x * VColumn + y * VRow + z * VSlice];
  }

  template <typename TValue>
  __device__ __forceinline__ void
  Set(int x, int y, int z, TValue value) const
  {
    (*this)(x, y, z) = value;
  }

  __device__ __forceinline__ Cursor
  Moved(int axis, int distance) const
  {
    return { data + distance * (axis == 0 ? VColumn : axis == 1 ? VRow : VSlice) };
  }

  T * data;
};

/** Compares keys that each fill a word. */
template <typename TWord>
struct Order
{
  __device__ __forceinline__ TWord
  Low(TWord a, TWord b) const
  {
    return min(a, b);
  }

  __device__ __forceinline__ TWord
  High(TWord a, TWord b) const
  {
    return max(a, b);
  }

  /** The high one as a + b - low. Networks saturate the unit that compares and leave the multiplier idle, so they give
   * it some of the work. The factors are not constants, or the compiler would use the first unit again. */
  __device__ __forceinline__ TWord
  Other(TWord a, TWord b, TWord low) const
  {
    if constexpr (sizeof(TWord) == sizeof(int))
    {
      int high;
      asm("{ .reg .s32 sum; mad.lo.s32 sum, %1, %4, %2; mad.lo.s32 %0, %3, %5, sum; }"
          : "=r"(high)
          : "r"(a), "r"(b), "r"(low), "r"(one), "r"(minusOne));
      return high;
    }
    else
    {
      return High(a, b);
    }
  }

  int one = 1;
  int minusOne = -1;
};

/** Compares two 16-bit keys a word, from compute capability 9.0. */
struct PairOrder : Order<int>
{
  __device__ __forceinline__ int
  Low(int a, int b) const
  {
    asm("min.s16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
  }

  __device__ __forceinline__ int
  High(int a, int b) const
  {
    asm("max.s16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
  }
};

} // namespace cudamicroscopy::median
