// SPDX-License-Identifier: Apache-2.0
#include "cpu/Fft.h"

#include "cpu/FftLibrary.h"
#include "cpu/Parallel.h"

namespace cudamicroscopy::cpu
{
namespace
{
/** The pixels of one task, which stay in a core's cache. */
constexpr Index TaskPixels = 1 << 15;

template <typename T>
void
TransformAs(const FftJob & job, unsigned threads)
{
  const Extent           size = job.size;
  View<const Complex<T>> input = DenseView(static_cast<const Complex<T> *>(job.input), size);
  const View<Complex<T>> output = DenseView(static_cast<Complex<T> *>(job.output), size);
  const auto             rows = [&](Index begin, Index end) {
    const Extent lines{ size.x, end - begin };
    TransformRows<T>(
      DenseView(input.data + begin * size.x, lines), DenseView(output.data + begin * size.x, lines), job.direction);
  };
  const auto linesPerTask = [](Index length) {
    return Max<Index>(TaskPixels / length / FftLinesAtOnce, 1) * FftLinesAtOnce;
  };
  if (job.axes == FftAxes::XY && size.x * size.y <= TaskPixels)
  {
    ParallelRuns(threads, size.z, TaskPixels / (size.x * size.y), [&](Index begin, Index end) {
      rows(begin * size.y, end * size.y);
      for (Index z = begin; z < end; ++z)
      {
        TransformColumns<T>(output.Slices(z, 1), output.Slices(z, 1), job.direction);
      }
    });
    return;
  }
  if (job.axes != FftAxes::Y)
  {
    ParallelRuns(threads, size.y * size.z, linesPerTask(size.x), rows);
    input = output;
  }
  if (job.axes != FftAxes::X)
  {
    const Index width = Max(linesPerTask(size.y), 2 * FftLinesAtOnce);
    const Index strips = DivideRoundingUp(size.x, width);
    ParallelFor(threads, strips * size.z, [&](Index i) {
      const Offset start{ i % strips * width, 0, i / strips };
      const Extent strip{ Min(width, size.x - start.x), size.y };
      TransformColumns<T>(input.Crop(start, strip), output.Crop(start, strip), job.direction);
    });
  }
}
} // namespace

void
Transform(const FftJob & job, unsigned threads)
{
  job.isDouble ? TransformAs<double>(job, threads) : TransformAs<float>(job, threads);
}
} // namespace cudamicroscopy::cpu
