// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Complex.h"
#include "core/Unroll.h"

/** Which thread of the fused kernel holds which values. FusedTile.cuh describes the passes. */
namespace cudamicroscopy::fpm::sequential
{
/** What a thread owns in each pass. */
template <int N>
struct Role
{
  __device__ explicit Role(unsigned index)
    : thread(index)
    , firstX(index / 128 * 32)
    , x(firstX + index % 32)
    , top(index / 32 % 4)
    , k(index % (N / 4))
    , m(index / 32 * 2 + index % 32 / (N / 4))
  {}

  unsigned thread;
  int      firstX; // of the warp
  int      x;
  int      top; // cy
  int      k;
  int      m; // and the next one too, if N is 128
};

/** The shared memory through which values change threads. To need less of it, each value can go in VParts:
 * its real and imaginary part, or the two halves of each of those. */
template <int N, int VParts>
struct Exchange
{
  static constexpr int R = N / 4;
  static constexpr int Threads = 4 * N;
  // The paddings keep all three passes free of bank conflicts.
  static constexpr int Quarter = R + 4 * VParts;
  static constexpr int Row = 4 * Quarter + (VParts == 4 ? 2 : 1);
  using Cell = std::conditional_t<VParts == 1, ComplexFloat, std::conditional_t<VParts == 2, float, std::uint16_t>>;
  static constexpr std::size_t Bytes = sizeof(Cell) * Row * N;

  /** Where value i of a thread's R lies, in each pass, and whether it can be other than zero. */
  struct Columns
  {
    Cell * first;
    bool   inWindow;
    __device__ Cell &
    At(int i) const
    {
      return first[i * 4 * Row];
    }
    __device__ bool
    Holds(int) const
    {
      return inWindow;
    }
  };

  struct Rows
  {
    Cell * first;
    int    count;
    __device__ Cell &
    At(int i) const
    {
      return first[i];
    }
    __device__ bool
    Holds(int i) const
    {
      return i < count;
    }
  };

  struct Pixels
  {
    Cell * first;
    __device__ Cell &
    At(int i) const
    {
      return first[i / 4 * Row + i % 4 * Quarter];
    }
    __device__ bool
    Holds(int) const
    {
      return true;
    }
  };

  __device__ static Columns
  ColumnsOf(Cell * cells, const Role<N> & role, int width)
  {
    return { cells + role.top * Row + (role.x & 3) * Quarter + (role.x >> 2), role.x < width };
  }

  __device__ static Rows
  RowsOf(Cell * cells, const Role<N> & role)
  {
    return { cells + role.thread / 4 * Row + role.thread % 4 * Quarter, R };
  }

  __device__ static Rows
  RowsOf(Cell * cells, const Role<N> & role, int width)
  {
    return { RowsOf(cells, role).first, (width - static_cast<int>(role.thread % 4) + 3) >> 2 };
  }

  __device__ static Pixels
  PixelsOf(Cell * cells, const Role<N> & role)
  {
    return { cells + 4 * role.m * Row + role.k };
  }

  /** A thread writes only where it last read, so no wait is needed before the first write. */
  template <bool VWholeBlock, typename TFrom, typename TTo>
  __device__ __forceinline__ static void
  Move(ComplexFloat (&values)[R], const TFrom & from, const TTo & to)
  {
    const auto wait = [] { VWholeBlock ? __syncthreads() : __syncwarp(); };
    Unroll<VParts>([&](auto part) {
      if (part > 0)
      {
        wait();
      }
      Unroll<R>([&](int i) {
        if (from.Holds(i))
        {
          from.At(i) = Take(values[i], part);
        }
      });
      wait();
      Unroll<R>([&](int i) { Put(to.Holds(i) ? to.At(i) : Cell{}, part, values[i]); });
    });
  }

private:
  __device__ __forceinline__ static Cell
  Take(const ComplexFloat & value, [[maybe_unused]] int part)
  {
    if constexpr (VParts == 1)
    {
      return value;
    }
    else if constexpr (VParts == 2)
    {
      return part == 0 ? value.re : value.im;
    }
    else
    {
      return static_cast<Cell>(__float_as_uint(part < 2 ? value.re : value.im));
    }
  }

  __device__ __forceinline__ static void
  Put(Cell cell, [[maybe_unused]] int part, ComplexFloat & value)
  {
    if constexpr (VParts == 1)
    {
      value = cell;
    }
    else if constexpr (VParts == 2)
    {
      (part == 0 ? value.re : value.im) = cell;
    }
    else
    {
      // The low half has gone. The high half moves down to go next, and the new one comes in above it.
      float & number = part < 2 ? value.re : value.im;
      number = __uint_as_float(__byte_perm(__float_as_uint(number), cell, 0x5432));
    }
  }
};

} // namespace cudamicroscopy::fpm::sequential
