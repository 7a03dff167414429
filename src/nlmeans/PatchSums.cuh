// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "nlmeans/Search.h"

/** Separable sums of squared differences over a patch, in registers. A thread has four adjacent columns.
 *
 * Each kind gives the same bits wherever a pixel lies in the thread's strip, so that pieces equal the whole. Down sums
 * one column along z and y, and Across finishes a row of four pixels. The result is the distance less the threshold. */
namespace cudamicroscopy::nlmeans
{
constexpr int Columns = 4;

/** A thread's columns with those of its neighbours in the warp; rubbish beyond the ends of a row of threads. */
template <int VRadius>
__device__ __forceinline__ void
Exchange(const float (&own)[Columns], float (&wide)[Columns + 2 * VRadius])
{
#pragma unroll
  for (int i = -VRadius; i < Columns + VRadius; ++i)
  {
    const float value = own[i & (Columns - 1)];
    wide[i + VRadius] = i < 0          ? __shfl_up_sync(~0U, value, (Columns - 1 - i) / Columns)
                        : i >= Columns ? __shfl_down_sync(~0U, value, i / Columns)
                                       : value;
  }
}

/** Any taps, in a fixed order; those of a smaller patch end in zeros. VBox says that all are 1. */
template <int VRadius, int VRadiusZ, bool VBox = false>
struct WeightedSums
{
  static constexpr int Radius = VRadius;
  static constexpr int RadiusZ = VRadiusZ;

  static bool
  Suit(const Search & search)
  {
    const Int3 radius = search.patchRadius;
    return VBox ? search.box && radius.x == Radius && radius.y == Radius && radius.z == RadiusZ
                : radius.x <= Radius && radius.y <= Radius && radius.z <= RadiusZ;
  }

  explicit WeightedSums(const Search & search)
  {
    double total = 1;
    for (int axis = 0; axis < 3; ++axis)
    {
      double sum = -1;
      for (int i = 0; i <= Radius; ++i)
      {
        taps[axis][i] = search.taps[axis][i];
        sum += 2 * taps[axis][i];
      }
      total *= axis < 2 ? sum : 1;
    }
    share = static_cast<float>(-search.threshold / total);
  }

  __device__ __forceinline__ float
  Along(int axis, const float * centre) const
  {
    float sum = centre[0];
#pragma unroll
    for (int i = 1; i <= Radius; ++i)
    {
      sum = fmaf(VBox ? 1 : taps[axis][i], centre[-i] + centre[i], sum);
    }
    return sum;
  }

  template <int VRows, int VOwn, int VOther>
  __device__ __forceinline__ void
  Down(const float (&own)[2 * RadiusZ + 1][VOwn],
       const float (&other)[2 * RadiusZ + 1][VOther],
       int skip,
       float (&sums)[VRows]) const
  {
    float squares[VOwn];
#pragma unroll
    for (int row = 0; row < VOwn; ++row)
    {
      const auto difference = [&](int plane) { return own[RadiusZ + plane][row] - other[RadiusZ + plane][row + skip]; };
      float      sum = fmaf(difference(0), difference(0), share);
#pragma unroll
      for (int plane = 1; plane <= RadiusZ; ++plane)
      {
        const float below = difference(-plane);
        const float above = difference(plane);
        sum = VBox ? fmaf(above, above, fmaf(below, below, sum))
                   : fmaf(taps[2][plane], fmaf(above, above, below * below), sum);
      }
      squares[row] = sum;
    }
#pragma unroll
    for (int row = 0; row < VRows; ++row)
    {
      sums[row] = Along(1, squares + row + Radius);
    }
  }

  __device__ __forceinline__ void
  Across(const float (&wide)[Columns + 2 * Radius], float (&sums)[Columns]) const
  {
#pragma unroll
    for (int column = 0; column < Columns; ++column)
    {
      sums[column] = Along(0, wide + column + Radius);
    }
  }

  float taps[3][Radius + 1];
  /** Each column of the patch starts from its share of the threshold. */
  float share;
};

/** A box that is square in x and y, by van Herk's method: every window is the tail of one run of terms plus the head of
 * the next.
 *
 * That makes the order of the sum depend on the position, so the sums are made exact. Tails start from 768 and heads
 * from about -768. Both then stay between 512 and 1024 in size, where an FMA that rounds down adds its square cut to a
 * multiple of 2^-14, whatever came before. A sum that leaves the range is over 256, and its weight is 0 in any order.
 */
template <int VRadius, int VRadiusZ = 0>
struct BoxSums
{
  static constexpr int   Radius = VRadius;
  static constexpr int   RadiusZ = VRadiusZ;
  static constexpr int   Planes = 2 * RadiusZ + 1;
  static constexpr int   Side = 2 * Radius + 1;
  static constexpr float TailStart = 768;

  static bool
  Suit(const Search & search)
  {
    return WeightedSums<Radius, RadiusZ, true>::Suit(search) && search.threshold < 128;
  }

  /** Heads carry a column's share of the threshold, and make up for what is cut off on average. */
  explicit BoxSums(const Search & search)
    : headStart(static_cast<float>(-TailStart - double{ search.threshold } / Side + Side * Planes * 0x1p-15))
  {}

  /** sums[i] = terms i to i + Side - 1, where add(sum, i) adds one. */
  template <int VCount, typename TAdd>
  __device__ __forceinline__ static void
  Windows(float tailStart, float headStart, const TAdd & add, float (&sums)[VCount])
  {
#pragma unroll
    for (int first = 0; first < VCount; first += Side)
    {
      float tail = tailStart;
#pragma unroll
      for (int i = first + Side - 1; i >= first; --i)
      {
        tail = add(tail, i);
        if (i < VCount)
        {
          sums[i] = tail;
        }
      }
      float head = headStart;
#pragma unroll
      for (int i = first; i < Min(first + Side, VCount); ++i)
      {
        head = i > first ? add(head, i + Side - 1) : head;
        sums[i] += head;
      }
    }
  }

  template <int VRows, int VOwn, int VOther>
  __device__ __forceinline__ void
  Down(const float (&own)[Planes][VOwn], const float (&other)[Planes][VOther], int skip, float (&sums)[VRows]) const
  {
    Windows(
      TailStart,
      headStart,
      [&](float sum, int row) {
#pragma unroll
        for (int plane = 0; plane < Planes; ++plane)
        {
          const float difference = own[plane][row] - other[plane][row + skip];
          sum = __fmaf_rd(difference, difference, sum);
        }
        return sum;
      },
      sums);
  }

  __device__ __forceinline__ void
  Across(const float (&wide)[Columns + 2 * Radius], float (&sums)[Columns]) const
  {
    // Adding to -0 changes nothing, so the compiler drops it.
    Windows(
      -0.0F, -0.0F, [&](float sum, int column) { return sum + wide[column]; }, sums);
  }

  float headStart;
};
} // namespace cudamicroscopy::nlmeans
