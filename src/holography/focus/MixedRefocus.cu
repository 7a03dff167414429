// SPDX-License-Identifier: Apache-2.0
// RefocusFused for the sizes of cameras: lines of A x B x C points, in three passes through shared memory.
//
// Point a B C + b C + c goes in, and point ka + kb A + kc A B comes out. Each pass transforms along one of the three in
// place, and its butterflies are shared out among however many threads there are.
#include "cuda/Launch.cuh"
#include "holography/focus/FusedRefocus.h"
#include "holography/focus/LineFft.cuh"

#include <optional>

namespace cudamicroscopy::holography
{
namespace
{
template <int... VRadices>
struct RadixList
{
  static constexpr int Values[sizeof...(VRadices)] = { VRadices... };

  /** Calls body with the radix as a Constant. */
  template <typename TBody>
  __device__ __forceinline__ static void
  Choose(int radix, const TBody & body)
  {
    static_cast<void>(((radix == VRadices && (body(Constant<VRadices>{}), true)) || ...));
  }
};

/** Each one is compiled into both kernels, so each pass has only those that common sizes need. */
using FirstRadices = RadixList<8, 10, 12, 14, 15, 16, 18, 20>;
using SecondRadices = RadixList<8, 9, 10, 11, 12, 13, 15, 16, 17, 19, 20>;
using ThirdRadices = RadixList<4, 5, 6, 7, 8, 9, 10, 12, 16>;

constexpr int MostThreads = 512;

/** Divides by a number of up to a few thousand. */
struct Divisor
{
  Divisor(int divisor = 1)
    : value(divisor)
    , inverse(1.0F / static_cast<float>(divisor))
  {}

  __device__ __forceinline__ int
  Into(int dividend) const
  {
    return static_cast<int>((static_cast<float>(dividend) + 0.5F) * inverse);
  }

  int   value;
  float inverse;
};

struct LinePlan
{
  /** Among the factors of the length that the passes have, the most even. */
  static std::optional<LinePlan>
  For(Index length)
  {
    std::optional<LinePlan> best;
    for (const int a : FirstRadices::Values)
    {
      for (const int b : SecondRadices::Values)
      {
        for (const int c : ThirdRadices::Values)
        {
          if (a * b * c == length && (!best || a + b + c < best->a.value + best->b + best->c.value))
          {
            best = { a, b, c, a * b * c, (b * c) | 1 };
          }
        }
      }
    }
    return best;
  }

  std::size_t
  SharedBytes() const
  {
    return sizeof(ComplexFloat) * a.value * pitch << lineBits;
  }

  /** As many as take the passes in the fewest rounds that a block allows. */
  int
  Threads() const
  {
    const int butterflies = length / Max(a.value, Max(b, c.value)) << lineBits;
    return Min(DivideRoundingUp(butterflies, 32 * DivideRoundingUp(butterflies, MostThreads)) * 32, MostThreads);
  }

  Divisor a;
  int     b;
  Divisor c;
  int     length;
  /** From one a to the next in shared memory. It is odd, so that the last pass meets no bank twice. */
  int pitch;
  /** A block has 2^lineBits lines, whose points lie side by side. */
  int lineBits = 0;
};

/** Multiplies the kth value by exp(2 pi i k turns). */
template <int VRadix>
__device__ __forceinline__ void
Twiddle(ComplexFloat (&values)[VRadix], float turns)
{
  const ComplexFloat step = QuickPhasor(turns);
  ComplexFloat       twiddle = step;
  Unroll<VRadix - 1>([&](int k) {
    values[k + 1] = values[k + 1] * twiddle;
    twiddle = twiddle * step;
  });
}

/** Inverse FFTs of a block's lines, from load(line, point) to store(line, point, value). */
template <typename TLoad, typename TStore>
__device__ __forceinline__ void
TransformLines(const LinePlan & plan, const TLoad & load, const TStore & store)
{
  extern __shared__ ComplexFloat shared[];
  const int                      line = threadIdx.x & ((1 << plan.lineBits) - 1);
  ComplexFloat * const           own = shared + line;
  const int                      pitch = plan.pitch << plan.lineBits;
  const auto                     forButterflies = [&](int count, const auto & body) {
#pragma unroll 1
    for (int t = threadIdx.x >> plan.lineBits; t < count; t += blockDim.x >> plan.lineBits)
    {
      body(t);
    }
  };
  const int plane = plan.b * plan.c.value;
  FirstRadices::Choose(plan.a.value, [&](auto radix) {
    constexpr int A = decltype(radix)::value;
    forButterflies(plane, [&](int t) {
      ComplexFloat values[A];
      Unroll<A>([&](int i) { values[i] = load(line, t + i * plane); });
      SmallDft<A, 1>(values);
      Twiddle(values, __fdividef(static_cast<float>(t), static_cast<float>(plan.length)));
      Unroll<A>([&](int i) { own[i * pitch + (t << plan.lineBits)] = values[i]; });
    });
  });
  __syncthreads();
  SecondRadices::Choose(plan.b, [&](auto radix) {
    constexpr int B = decltype(radix)::value;
    forButterflies(plan.a.value * plan.c.value, [&](int t) {
      const int            c = plan.a.Into(t);
      ComplexFloat * const first = own + (t - c * plan.a.value) * pitch + (c << plan.lineBits);
      const int            stride = plan.c.value << plan.lineBits;
      ComplexFloat         values[B];
      Unroll<B>([&](int i) { values[i] = first[i * stride]; });
      SmallDft<B, 1>(values);
      Twiddle(values, static_cast<float>(c) * plan.c.inverse * (1.0F / B));
      Unroll<B>([&](int i) { first[i * stride] = values[i]; });
    });
  });
  __syncthreads();
  ThirdRadices::Choose(plan.c.value, [&](auto radix) {
    constexpr int C = decltype(radix)::value;
    const int     count = plan.a.value * plan.b;
    forButterflies(count, [&](int t) {
      const int                  b = plan.a.Into(t);
      const ComplexFloat * const first = own + (t - b * plan.a.value) * pitch + (b * C << plan.lineBits);
      ComplexFloat               values[C];
      Unroll<C>([&](int i) { values[i] = first[i << plan.lineBits]; });
      SmallDft<C, 1>(values);
      Unroll<C>([&](int i) { store(line, t + i * count, values[i]); });
    });
  });
}

/** A block owns a strip of columns of one plane, which it stores row after row. Planes vary fastest among blocks, so
 * that they share the spectrum in the cache. */
__global__ void
__launch_bounds__(MostThreads, 2) ColumnKernel(const __grid_constant__ LinePlan plan,
                                               const ComplexFloat * __restrict__ spectrum,
                                               const float * __restrict__ lags,
                                               const float * __restrict__ distances,
                                               int columns,
                                               ComplexFloat * __restrict__ work)
{
  const int   left = blockIdx.y << plan.lineBits;
  const float distance = -distances[blockIdx.x];
  work += (Index{ blockIdx.x } * columns + left) * plan.length;
  TransformLines(
    plan,
    [&](int line, int y) {
      const float turns = distance * lags[min(y, plan.length - y) * columns + left + line];
      return spectrum[y * columns + left + line] * QuickPhasor(turns - rintf(turns));
    },
    [&](int line, int y, const ComplexFloat & value) { work[(y << plan.lineBits) + line] = value; });
}

/** A block owns a row of one plane. */
__global__ void
__launch_bounds__(MostThreads, 2) RowKernel(const __grid_constant__ LinePlan plan,
                                            const ComplexFloat * __restrict__ work,
                                            int rows,
                                            int stripWidth,
                                            float * __restrict__ amplitudes)
{
  const int   row = blockIdx.x;
  const Index plane = Index{ blockIdx.y } * rows * plan.length;
  work += plane + row * stripWidth;
  amplitudes += plane + row * plan.length;
  TransformLines(
    plan,
    [&](int, int x) { return work[(x & -stripWidth) * rows + (x & (stripWidth - 1))]; },
    [&](int, int x, const ComplexFloat & value) { amplitudes[x] = FastSqrt(Norm(value)); });
}

/** With as many lines to a block, up to 2^mostBits, as divide the other side and leave room for a second block. */
std::optional<LinePlan>
PlanLines(const cuda::Executor & executor, Index length, Index lines, int mostBits)
{
  auto       plan = LinePlan::For(length);
  const auto room = static_cast<std::size_t>(executor.SharedBytesPerBlock());
  if (!plan || plan->SharedBytes() > room)
  {
    return std::nullopt;
  }
  while (plan->lineBits < mostBits && lines % (2 << plan->lineBits) == 0 && 4 * plan->SharedBytes() <= room)
  {
    ++plan->lineBits;
  }
  return plan;
}
} // namespace

bool
RefocusMixed(cuda::Executor &   executor,
             View<ComplexFloat> spectrum,
             View<float>        lags,
             View<const float>  distances,
             View<ComplexFloat> work,
             View<float>        amplitudes)
{
  const int  columns = static_cast<int>(amplitudes.size.x);
  const int  rows = static_cast<int>(amplitudes.size.y);
  const auto planes = static_cast<unsigned>(amplitudes.size.z);
  // Eight points fill two sectors of memory.
  const auto down = PlanLines(executor, rows, columns, 3);
  const auto across = PlanLines(executor, columns, rows, 0);
  if (!down || !across)
  {
    return false;
  }
  cuda::Launch(executor,
               ColumnKernel,
               dim3(planes, columns >> down->lineBits),
               down->Threads(),
               down->SharedBytes(),
               *down,
               spectrum.data,
               lags.data,
               distances.data,
               columns,
               work.data);
  cuda::Launch(executor,
               RowKernel,
               dim3(rows, planes),
               across->Threads(),
               across->SharedBytes(),
               *across,
               work.data,
               rows,
               1 << down->lineBits,
               amplitudes.data);
  return true;
}
} // namespace cudamicroscopy::holography
