// SPDX-License-Identifier: Apache-2.0
#include "holography/focus/FusedRefocus.h"

#include "cuda/Launch.cuh"
#include "holography/focus/LineFft.cuh"

#include <array>

namespace cudamicroscopy::holography
{
namespace
{
constexpr int ColumnThreads = 512;
constexpr int RowThreads = 256;

constexpr int
SharedBytes(int threads)
{
  return Spaced(threads * PointsPerThread) * static_cast<int>(sizeof(ComplexFloat));
}

/** A thread owns 16 points of a column; a block, a few adjacent columns of one plane. Planes vary fastest among blocks,
 * so that they share the spectrum in the cache. Each block's columns are stored together, row after row. */
template <int VRows>
__global__ void
__launch_bounds__(ColumnThreads, 2) ColumnKernel(const ComplexFloat * __restrict__ spectrum,
                                                 const float * __restrict__ lags,
                                                 const float * __restrict__ distances,
                                                 int columns,
                                                 ComplexFloat * __restrict__ work)
{
  extern __shared__ ComplexFloat shared[];
  constexpr int                  threads = VRows / PointsPerThread;
  constexpr int                  lines = ColumnThreads / threads;
  const int                      line = threadIdx.x % lines;
  const int                      t = threadIdx.x / lines;
  const int                      x = blockIdx.y * lines + line;
  const float                    distance = -distances[blockIdx.x];
  ComplexFloat                   values[PointsPerThread];
#pragma unroll
  for (int k = 0; k < PointsPerThread; ++k)
  {
    const int   y = t + k * threads;
    const float turns = distance * lags[(2 * k < PointsPerThread ? y : VRows - y) * columns + x];
    values[k] = spectrum[y * columns + x] * QuickPhasor(turns - rintf(turns));
  }
  InverseLineFft<VRows, lines>(values, t, shared + line);
  work += (Index{ blockIdx.x } * columns + blockIdx.y * lines) * VRows + threadIdx.x;
#pragma unroll
  for (int k = 0; k < PointsPerThread; ++k)
  {
    work[k * ColumnThreads] = values[k];
  }
}

/** A thread owns 16 points of a row; a block, a few rows of one plane. work is in strips of stripWidth columns. */
template <int VColumns>
__global__ void
__launch_bounds__(RowThreads, 4)
  RowKernel(const ComplexFloat * __restrict__ work, int rows, int stripWidth, float * __restrict__ amplitudes)
{
  extern __shared__ ComplexFloat shared[];
  constexpr int                  threads = VColumns / PointsPerThread;
  const int                      line = threadIdx.x / threads;
  const int                      t = threadIdx.x % threads;
  const int                      y = blockIdx.x * (RowThreads / threads) + line;
  const Index                    plane = Index{ blockIdx.y } * rows * VColumns;
  work += plane + y * stripWidth;
  ComplexFloat values[PointsPerThread];
#pragma unroll
  for (int k = 0; k < PointsPerThread; ++k)
  {
    const int x = t + k * threads;
    values[k] = work[(x & -stripWidth) * rows + (x & (stripWidth - 1))];
  }
  InverseLineFft<VColumns, 1>(values, t, shared + line * Spaced(VColumns));
  amplitudes += plane + y * VColumns + t;
#pragma unroll
  for (int k = 0; k < PointsPerThread; ++k)
  {
    amplitudes[k * threads] = FastSqrt(Norm(values[k]));
  }
}

constexpr int Lengths = 5;

/** Which of the lengths from 256 to 4096 this is; Lengths if none. */
int
Position(Index length)
{
  int position = 0;
  while (position < Lengths && length != 256 << position)
  {
    ++position;
  }
  return position;
}
} // namespace

bool
RefocusFused(cuda::Executor &   executor,
             View<ComplexFloat> spectrum,
             View<float>        lags,
             View<const float>  distances,
             View<ComplexFloat> work,
             View<float>        amplitudes)
{
  if (Max(Position(amplitudes.size.x), Position(amplitudes.size.y)) == Lengths ||
      executor.SharedBytesPerBlock() < SharedBytes(ColumnThreads))
  {
    return RefocusMixed(executor, spectrum, lags, distances, work, amplitudes);
  }
  constexpr std::array columnKernels{
    ColumnKernel<256>, ColumnKernel<512>, ColumnKernel<1024>, ColumnKernel<2048>, ColumnKernel<4096>
  };
  constexpr std::array rowKernels{ RowKernel<256>, RowKernel<512>, RowKernel<1024>, RowKernel<2048>, RowKernel<4096> };
  const int            columns = static_cast<int>(amplitudes.size.x);
  const int            rows = static_cast<int>(amplitudes.size.y);
  const auto           planes = static_cast<unsigned>(amplitudes.size.z);
  const int            stripWidth = ColumnThreads * PointsPerThread / rows;
  cuda::Launch(executor,
               columnKernels[Position(rows)],
               dim3(planes, columns / stripWidth),
               ColumnThreads,
               SharedBytes(ColumnThreads),
               spectrum.data,
               lags.data,
               distances.data,
               columns,
               work.data);
  cuda::Launch(executor,
               rowKernels[Position(columns)],
               dim3(rows * columns / (RowThreads * PointsPerThread), planes),
               RowThreads,
               SharedBytes(RowThreads),
               work.data,
               rows,
               stripWidth,
               amplitudes.data);
  return true;
}
} // namespace cudamicroscopy::holography
