// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/fused/FusedExchange.cuh"
#include "fpm/fused/FusedPixels.cuh"
#include "fpm/fused/FusedWindow.cuh"

#include <cub/block/block_reduce.cuh>

/** A tile of the fused kernels, with the N x N field held in a block's registers.
 *
 * With R = N / 4, the 2-D transform is three passes of R values a thread, and the way back mirrors them:
 *
 *   columns  a thread owns column x of the window and its rows cy, cy + 4, ...: an R-point DFT along y gives m.
 *            Columns outside the window are zero and are skipped.
 *   rows     a thread owns (m, cy) and columns cx, cx + 4, ...: an R-point DFT along x gives k.
 *   pixels   a thread owns (m, k) for all 4 x 4 (cy, cx): twiddles and 4-point DFTs give pixels (k + R i, m + R j).
 *
 * Lanes run along x in the first and last, so the spectrum and the frame are read coalesced. A warp owns the same two m
 * in the last two, so only the exchange after the first needs the whole block to wait. */
namespace cudamicroscopy::fpm::sequential
{
/** Hides a value from the compiler, which would otherwise keep all that follows from it in registers across the whole
 * loop, and spill the field. Working out an address again is cheaper. */
__device__ __forceinline__ int
Afresh(int value)
{
  asm volatile("" : "+r"(value));
  return value;
}

/** The shared memory that a block has beside its exchange. It holds this visit's and the next. */
template <int N>
struct Tables
{
  ComplexFloat  twiddles[3][N / 4];
  WindowLine    rowLines[2][N];
  MapPatches<N> patches[2];
};

/** Some turns of an epoch, from begin to before end. */
struct Stretch
{
  Epoch epoch;
  int   begin;
  int   end;
};

/** What a block needs to model its tile's frames. The block must wait once before it uses this. */
template <int N, int VParts>
struct FusedTile
{
  using Shared = Exchange<N, VParts>;
  static constexpr int R = N / 4;
  static constexpr int Threads = Shared::Threads;
  using Values = ComplexFloat[R];

  __device__ __forceinline__
  FusedTile(const Batch & tiles, int number, bool sharesPupil, Tables<N> & shared)
    : batch(tiles)
    , tables(shared)
    , tile(number)
    , width(static_cast<int>(batch.shape.window.x))
    , height(static_cast<int>(batch.shape.window.y))
    , stride(static_cast<int>(batch.shape.spectrum.x))
    , frames(FramesOf(batch, tile))
    , spectrum(&batch.spectra(0, 0, tile))
    , pupilIsShared(sharesPupil)
  {
    extern __shared__ float4 memory[];
    cells = reinterpret_cast<typename Shared::Cell *>(memory);
    pupil = pupilIsShared ? reinterpret_cast<ComplexFloat *>(cells + Shared::Row * N) : &batch.pupils(0, 0, tile);
    if (threadIdx.x < 3 * R)
    {
      tables.twiddles[threadIdx.x / R][threadIdx.x % R] =
        Phasor(static_cast<float>((threadIdx.x / R + 1) * (threadIdx.x % R)) / N);
    }
    for (int i = threadIdx.x; pupilIsShared && i < width * height; i += Threads)
    {
      pupil[i] = batch.pupils(i, 0, tile);
    }
  }

  __device__ __forceinline__ void
  StorePupil() const
  {
    for (int i = threadIdx.x; pupilIsShared && i < width * height; i += Threads)
    {
      batch.pupils(i, 0, tile) = pupil[i];
    }
  }

  /** Adds the misfits of all threads to that of the epoch. */
  __device__ __forceinline__ void
  RecordMisfit(const Stretch & stretch, Misfit misfit) const
  {
    using BlockSum = cub::BlockReduce<Misfit, Threads>;
    __shared__ typename BlockSum::TempStorage storage;
    misfit = BlockSum(storage).Reduce(misfit, Sum{});
    if (threadIdx.x == 0)
    {
      Misfit & total = batch.misfits(stretch.epoch.index, 0, tile);
      total = stretch.begin == stretch.epoch.FirstTurn() ? misfit : total + misfit;
    }
  }

  /** The last threads fill the tables, since they have no column of a narrow window. */
  __device__ __forceinline__ static int
  FromLast()
  {
    return Threads - 1 - Afresh(threadIdx.x);
  }

  /** Fills one half of the tables for the first LED at a place in the order, and copies its visit. */
  __device__ __forceinline__ void
  Fetch(int position, int half, LedVisit & copy) const
  {
    if (const int fromLast = FromLast(); fromLast < N)
    {
      const LedVisit visit = batch.visits(position, 0, tile);
      if (fromLast < Square(MapPatches<N>::Side))
      {
        tables.patches[half].Fill(fromLast, &batch.maps(0, 0, batch.MapOf(position, tile)));
      }
      tables.rowLines[half][fromLast] = WindowLine::Row(batch.shape, visit, fromLast);
      if (fromLast == 0)
      {
        copy = visit;
      }
    }
  }

  /** The first two passes, on the visit's window, which the nudge must keep within the spectrum. Returns this thread's
   * role. */
  __device__ __forceinline__ Role<N>
                             Forward(Values & values, const LedVisit & visit, int half, Nudge nudge = {}) const
  {
    const Role<N> role(Afresh(threadIdx.x));
    Unroll<R>([&](int i) { values[i] = {}; });
    if (role.firstX < width)
    {
      WindowColumn<R> column = Window(role, visit, half);
      column.spectrum -= nudge.y * stride + nudge.x;
      column.Cut(values);
      SmallDft<R, 1>(values);
    }
    Shared::template Move<true>(values, Shared::ColumnsOf(cells, role, width), Shared::RowsOf(cells, role, width));
    SmallDft<R, 1>(values);
    Shared::template Move<false>(values, Shared::RowsOf(cells, role), Shared::PixelsOf(cells, role));
    return role;
  }

  /** Calls body(group, its number) for each of the thread's groups of pixels. */
  template <typename TBody>
  __device__ __forceinline__ void
  ForEachGroup(Values & values, const Role<N> & role, const TBody & body) const
  {
    Unroll<R / 16>([&](int i) { body(PixelGroup<N>{ values + 16 * i, role.k, role.m + i, tables.twiddles }, i); });
  }

  /** The way back. Threads with a column of the window then call apply(column, role). */
  template <typename TApply>
  __device__ __forceinline__ void
  Backward(Values & values, const LedVisit & visit, int half, const TApply & apply) const
  {
    const Role<N> role(Afresh(threadIdx.x));
    Shared::template Move<false>(values, Shared::PixelsOf(cells, role), Shared::RowsOf(cells, role));
    SmallDft<R, -1>(values);
    Shared::template Move<true>(values, Shared::RowsOf(cells, role, width), Shared::ColumnsOf(cells, role, width));
    if (role.firstX < width)
    {
      SmallDft<R, -1>(values);
      apply(Window(role, visit, half), role);
    }
  }

  const Batch &           batch;
  Tables<N> &             tables;
  int                     tile;
  int                     width;
  int                     height;
  int                     stride;
  FrameReader             frames;
  ComplexFloat *          spectrum;
  bool                    pupilIsShared;
  ComplexFloat *          pupil;
  typename Shared::Cell * cells;

private:
  __device__ __forceinline__ static FrameReader
  FramesOf(const Batch & batch, int tile)
  {
    const Corner corner = batch.corners(0, 0, tile);
    const int    bytes = batch.frames.type == PixelType::UInt8 ? 1 : batch.frames.type == PixelType::UInt16 ? 2 : 4;
    return { static_cast<const std::byte *>(batch.frames.data) + (corner.y * batch.frames.rowStride + corner.x) * bytes,
             batch.frames,
             bytes };
  }

  __device__ __forceinline__ WindowColumn<R>
                             Window(const Role<N> & role, const LedVisit & visit, int half) const
  {
    const int wide = Afresh(width);
    const int apart = Afresh(stride);
    return { batch.shape,
             visit,
             spectrum + (visit.top + role.top) * apart + visit.left + role.x,
             pupil + role.top * wide + role.x,
             role.x,
             tables.rowLines[half] + role.top,
             role.x < wide ? (height - role.top + 3) / 4 : 0,
             4 * apart,
             4 * wide };
  }
};
} // namespace cudamicroscopy::fpm::sequential
