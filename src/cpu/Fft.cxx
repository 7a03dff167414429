// SPDX-License-Identifier: Apache-2.0
#include "cpu/Fft.h"

#include "cpu/Fftw.h"
#include "cpu/Parallel.h"

#include <algorithm>

namespace cudamicroscopy::cpu
{
namespace
{
/** The pixels of one task, which stay in a core's cache. */
constexpr Index TaskPixels = 1 << 15;

/** Transforms adjacent arrays of rows by columns. */
template <typename T>
void
TransformArrays(const T * input, T * output, Extent size, FftDirection direction, unsigned threads)
{
  const Index pixels = size.x * size.y;
  ParallelRuns(threads, size.z, TaskPixels / pixels, [&](Index begin, Index end) {
    if (input != output)
    {
      std::copy(input + begin * pixels, input + end * pixels, output + begin * pixels);
    }
    TransformInPlace(output + begin * pixels, size.x, size.y, end - begin, direction);
  });
}

/** Columns go through a transposed strip, since a long stride wastes the cache. */
template <typename T>
void
TransformColumns(const View<const T> & input, const View<T> & output, FftDirection direction, unsigned threads)
{
  constexpr Index stripWidth = 16;
  const Extent    size = output.size;
  const Index     strips = DivideRoundingUp(size.x, stripWidth);
  ParallelRuns(threads, strips * size.z, 4, [&](Index begin, Index end) {
    const std::unique_ptr<T[]> strip(new T[stripWidth * size.y]);
    for (Index i = begin; i < end; ++i)
    {
      const Index z = i / strips;
      const Index left = i % strips * stripWidth;
      const Index width = Min(stripWidth, size.x - left);
      const auto  eachPixel = [&](auto && move) {
        constexpr Index block = 8;
        for (Index top = 0; top < size.y; top += block)
        {
          for (Index x = 0; x < width; ++x)
          {
            for (Index y = top; y < Min(top + block, size.y); ++y)
            {
              move(strip[x * size.y + y], left + x, y);
            }
          }
        }
      };
      eachPixel([&](T & held, Index x, Index y) { held = input(x, y, z); });
      TransformInPlace(strip.get(), size.y, 1, width, direction);
      eachPixel([&](T & held, Index x, Index y) { output(x, y, z) = held; });
    }
  });
}

template <typename T>
void
TransformAs(const FftJob & job, unsigned threads)
{
  const Extent size = job.size;
  const auto * input = static_cast<const T *>(job.input);
  auto *       output = static_cast<T *>(job.output);
  if (job.axes == FftAxes::XY && size.x * size.y <= TaskPixels)
  {
    TransformArrays(input, output, size, job.direction, threads);
    return;
  }
  if (job.axes != FftAxes::Y)
  {
    TransformArrays(input, output, { size.x, 1, size.y * size.z }, job.direction, threads);
    input = output;
  }
  if (job.axes != FftAxes::X)
  {
    TransformColumns(DenseView(input, size), DenseView(output, size), job.direction, threads);
  }
}
} // namespace

void
Transform(const FftJob & job, unsigned threads)
{
  job.isDouble ? TransformAs<ComplexDouble>(job, threads) : TransformAs<ComplexFloat>(job, threads);
}
} // namespace cudamicroscopy::cpu
