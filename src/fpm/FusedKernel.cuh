// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/SmallDft.h"
#include "fpm/SequentialMaths.h"

#include <cub/block/block_reduce.cuh>

/** One epoch of the sequential solver for one tile, with the N x N field held in a block's registers.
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

/** The shared memory through which values change threads. VHalved sends real parts and then imaginary ones. */
template <int N, bool VHalved>
struct Exchange
{
  static constexpr int R = N / 4;
  static constexpr int Threads = 4 * N;
  // The paddings keep all three passes free of bank conflicts.
  static constexpr int Quarter = R + (VHalved ? 8 : 4);
  static constexpr int Row = 4 * Quarter + 1;
  using Cell = std::conditional_t<VHalved, float, ComplexFloat>;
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
    const auto move = [&](auto part) {
      Unroll<R>([&](int i) {
        if (from.Holds(i))
        {
          from.At(i) = part(values[i]);
        }
      });
      wait();
      Unroll<R>([&](int i) { part(values[i]) = to.Holds(i) ? to.At(i) : Cell{}; });
    };
    if constexpr (VHalved)
    {
      move([](ComplexFloat & value) -> float & { return value.re; });
      wait();
      move([](ComplexFloat & value) -> float & { return value.im; });
    }
    else
    {
      move([](ComplexFloat & value) -> ComplexFloat & { return value; });
    }
  }
};

/** A thread's share of a frame's window: column x, rows top, top + 4, ... */
template <int R>
struct WindowColumn
{
  /** Rows are taken this many at a time: enough loads in flight, while whole groups past the window are skipped. */
  static constexpr int Group = R / 8;

  const TileShape & shape;
  const Step &      step;
  ComplexFloat *    spectrum;
  ComplexFloat *    pupil;
  int               x;
  int               top;
  int               rows; // 0 for a column outside the window
  int               spectrumStride;
  int               pupilStride;

  __device__ __forceinline__ void
  Cut(ComplexFloat (&values)[R]) const
  {
    Unroll<R>([&](int i) { values[i] = i < rows ? spectrum[i * spectrumStride] : ComplexFloat{}; });
    Unroll<R / Group>([&](int group) {
      if (group * Group < rows)
      {
        Unroll<Group>([&](int member) {
          const int i = group * Group + member;
          values[i] =
            values[i] * (i < rows ? pupil[i * pupilStride] : ComplexFloat{}) * shape.Aperture(step, x, top + 4 * i);
        });
      }
    });
  }

  __device__ __forceinline__ void
  Update(const ComplexFloat (&corrections)[R], float scale, float objectStep, const PupilScale & pupilScale) const
  {
    // Each group's spectrum is fetched while the group before it is worked on.
    ComplexFloat bins[R];
    const auto   fetch = [&](int group) {
      Unroll<Group>([&](int member) {
        const int i = group * Group + member;
        bins[i] = i < rows ? spectrum[i * spectrumStride] : ComplexFloat{};
      });
    };
    fetch(0);
    Unroll<R / Group>([&](int group) {
      if (group + 1 < R / Group)
      {
        fetch(group + 1);
      }
      if (group * Group < rows)
      {
        ComplexFloat lenses[Group];
        Unroll<Group>([&](int member) {
          const int i = group * Group + member;
          lenses[member] = i < rows ? pupil[i * pupilStride] : ComplexFloat{ 1, 0 };
          UpdateBin(objectStep,
                    pupilScale,
                    corrections[i] * (scale * shape.Aperture(step, x, top + 4 * i)),
                    bins[i],
                    lenses[member]);
        });
        Unroll<Group>([&](int member) {
          const int i = group * Group + member;
          if (i < rows)
          {
            spectrum[i * spectrumStride] = bins[i];
            pupil[i * pupilStride] = lenses[member];
          }
        });
      }
    });
  }
};

/** The frames, with a pixel type that is known only at run time, which keeps the kernels few. */
struct FrameReader
{
  const std::byte *    corner;
  const AnyConstView & frames;
  int                  pixelBytes;

  /** Starts to load 4 x 4 pixels that lie VSpacing apart. */
  template <int VSpacing>
  __device__ __forceinline__ void
  Load(int x, int y, int frame, unsigned (&bits)[16]) const
  {
    const auto load = [&](auto type) {
      const auto * const first =
        reinterpret_cast<const decltype(type) *>(corner) + frame * frames.sliceStride + y * frames.rowStride + x;
      Unroll<16>([&](int i) { bits[i] = __ldg(first + i / 4 * VSpacing * frames.rowStride + i % 4 * VSpacing); });
    };
    pixelBytes == 2 ? load(std::uint16_t{}) : pixelBytes == 1 ? load(std::uint8_t{}) : load(unsigned{});
  }

  /** An integer goes into the mantissa of 2^23, so that all types take the same two instructions. */
  __device__ __forceinline__ float
  Value(unsigned bits) const
  {
    const float bias = pixelBytes == 4 ? 0 : 0x1p23F;
    return __uint_as_float(bits | __float_as_uint(bias)) - bias;
  }
};

/** The pixels pass on 4 x 4 values, there and back, with the correction in between. */
template <int N>
__device__ __forceinline__ Misfit
CorrectPixels(ComplexFloat *      values,
              const TileShape &   shape,
              const Step &        step,
              const FrameReader & frames,
              int                 k,
              int                 m,
              const ComplexFloat (&twiddles)[3][N / 4])
{
  constexpr int R = N / 4;
  unsigned      measured[16];
  frames.Load<R>(k, m, step.frame, measured);

  Unroll<16>([&](int i) { values[i] = i % 4 == 0 ? values[i] : values[i] * twiddles[(i + 3) % 4][k]; });
  Unroll<4>([&](int row) { SmallDft<4, 1>(values + 4 * row); });
  Unroll<12>([&](int i) { values[i + 4] = values[i + 4] * twiddles[i / 4][m]; });
  Unroll<4>([&](int column) { SmallDft<4, 1, 4>(values + column); });

  const float fadeX[4] = { EdgeFade(k, N), 1, 1, EdgeFade(k + 3 * R, N) };
  const float fadeY[4] = { EdgeFade(m, N), 1, 1, EdgeFade(m + 3 * R, N) };
  Misfit      misfit{};
  Unroll<16>([&](int i) {
    const float weight = fadeX[i % 4] * fadeY[i / 4];
    const float intensity = shape.Intensity(step, frames.Value(measured[i]));
    const float power = Norm(values[i]);
    const float excess = AmplitudeExcess(power, intensity);
    values[i] = values[i] * (weight * excess);
    misfit = { misfit.error + weight * excess * (excess * power), misfit.signal + weight * intensity };
  });

  Unroll<4>([&](int column) { SmallDft<4, -1, 4>(values + column); });
  Unroll<12>([&](int i) { values[i + 4] = values[i + 4] * Conjugate(twiddles[i / 4][m]); });
  Unroll<4>([&](int row) { SmallDft<4, -1>(values + 4 * row); });
  Unroll<16>([&](int i) { values[i] = i % 4 == 0 ? values[i] : values[i] * Conjugate(twiddles[(i + 3) % 4][k]); });
  return misfit;
}

/** Hides a value from the compiler, which would otherwise keep all that follows from it in registers across the whole
 * loop, and spill the field. Working out an address again is cheaper. */
__device__ __forceinline__ int
Afresh(int value)
{
  asm volatile("" : "+r"(value));
  return value;
}

/** The blocks of one launch: tiles from firstTile on in one epoch, then tiles from 0 on in the next. */
struct Shift
{
  int   firstTile;
  Epoch epochs[2];
  bool  pupilIsShared;
};

/** A block owns one tile for one epoch. */
template <int N, bool VHalved>
__global__ void __launch_bounds__(4 * N, N == 128 ? 1 : 3)
  FusedKernel(const __grid_constant__ Batch batch, const float * peaks, const __grid_constant__ Shift shift)
{
  using Shared = Exchange<N, VHalved>;
  using BlockSum = cub::BlockReduce<Misfit, Shared::Threads>;
  constexpr int                             R = N / 4;
  extern __shared__ float4                  memory[];
  __shared__ ComplexFloat                   twiddles[3][R];
  __shared__ Step                           steps[2]; // this visit's and the next
  __shared__ typename BlockSum::TempStorage sumStorage;

  const TileShape & shape = batch.shape;
  const int         item = shift.firstTile + blockIdx.x;
  const int         tiles = static_cast<int>(batch.spectra.size.z);
  const int         tile = item % tiles;
  const Epoch &     epoch = shift.epochs[item / tiles];
  const PupilScale  pupilScale(epoch, shape, peaks[tile]);
  const int         width = static_cast<int>(shape.window.x);
  const int         height = static_cast<int>(shape.window.y);
  const int         stride = static_cast<int>(shape.spectrum.x);
  const Corner      corner = batch.corners(0, 0, tile);
  const int pixelBytes = batch.frames.type == PixelType::UInt8 ? 1 : batch.frames.type == PixelType::UInt16 ? 2 : 4;
  const FrameReader    frames{ static_cast<const std::byte *>(batch.frames.data) +
                              (corner.y * batch.frames.rowStride + corner.x) * pixelBytes,
                            batch.frames,
                            pixelBytes };
  ComplexFloat * const spectrum = &batch.spectra(0, 0, tile);
  ComplexFloat * const storedPupil = &batch.pupils(0, 0, tile);
  auto * const         cells = reinterpret_cast<typename Shared::Cell *>(memory);
  ComplexFloat * const pupil =
    shift.pupilIsShared ? reinterpret_cast<ComplexFloat *>(cells + Shared::Row * N) : storedPupil;

  if (threadIdx.x < 3 * R)
  {
    twiddles[threadIdx.x / R][threadIdx.x % R] =
      Phasor(static_cast<float>((threadIdx.x / R + 1) * (threadIdx.x % R)) / N);
  }
  for (int i = threadIdx.x; shift.pupilIsShared && i < width * height; i += Shared::Threads)
  {
    pupil[i] = storedPupil[i];
  }
  const auto fetchStep = [&](int visit) {
    if (threadIdx.x == Shared::Threads - 1)
    {
      steps[visit & 1] = batch.steps(epoch.StepAt(min(visit, epoch.frames - 1)), 0, tile);
    }
  };
  fetchStep(epoch.FirstVisit());

  __syncthreads();

  Misfit total{};
  for (int visit = epoch.FirstVisit(); visit < epoch.frames; ++visit)
  {
    fetchStep(visit + 1);
    const Step & step = steps[visit & 1];
    const auto   window = [&](const Role<N> & role) {
      const int wide = Afresh(width);
      const int apart = Afresh(stride);
      return WindowColumn<R>{ shape,
                              step,
                              spectrum + (step.top + role.top) * apart + step.left + role.x,
                              pupil + role.top * wide + role.x,
                              role.x,
                              role.top,
                              role.x < wide ? (height - role.top + 3) / 4 : 0,
                              4 * apart,
                              4 * wide };
    };
    ComplexFloat values[R] = {};

    const Role<N> there(Afresh(threadIdx.x));
    if (there.firstX < width)
    {
      window(there).Cut(values);
      SmallDft<R, 1>(values);
    }

    Shared::template Move<true>(values, Shared::ColumnsOf(cells, there, width), Shared::RowsOf(cells, there, width));
    SmallDft<R, 1>(values);
    Shared::template Move<false>(values, Shared::RowsOf(cells, there), Shared::PixelsOf(cells, there));

    Unroll<R / 16>([&](int half) {
      const Misfit misfit =
        CorrectPixels<N>(values + 16 * half, shape, step, frames, there.k, there.m + half, twiddles);
      total = visit < 0 || step.weight == 0 ? total : total + misfit;
    });

    const Role<N> back(Afresh(threadIdx.x));
    Shared::template Move<false>(values, Shared::PixelsOf(cells, back), Shared::RowsOf(cells, back));
    SmallDft<R, -1>(values);
    Shared::template Move<true>(values, Shared::RowsOf(cells, back, width), Shared::ColumnsOf(cells, back, width));
    if (back.firstX < width)
    {
      SmallDft<R, -1>(values);
      window(back).Update(values, step.weight / (N * N), epoch.objectStep, pupilScale);
    }
    __syncthreads(); // the next window gives these bins to other threads
  }

  for (int i = threadIdx.x; shift.pupilIsShared && i < width * height; i += Shared::Threads)
  {
    storedPupil[i] = pupil[i];
  }
  total = BlockSum(sumStorage).Reduce(total, Sum{});
  if (threadIdx.x == 0)
  {
    batch.misfits(epoch.index, 0, tile) = total;
  }
}
} // namespace cudamicroscopy::fpm::sequential
