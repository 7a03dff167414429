// SPDX-License-Identifier: Apache-2.0
// Built only with CudaMicroscopy_USE_FFTW, since FFTW is under the GPL.
#include "core/BoundedCache.h"
#include "core/Error.h"
#include "cpu/FftLibrary.h"

#include <algorithm>
#include <array>
#include <fftw3.h>

namespace cudamicroscopy::cpu
{
namespace
{
using PlanCache = BoundedCache<std::array<Index, 5>, void>;

PlanCache &
Plans()
{
  // Never destroyed: at exit, FFTW may have been cleaned up by ITK first.
  static PlanCache * const cache = [] {
    // ITK plans under a lock of its own, so only FFTW's lock keeps the two of us apart.
    fftwf_make_planner_thread_safe();
    fftw_make_planner_thread_safe();
    return new PlanCache(64);
  }();
  return *cache;
}

template <typename TComplex, typename TPlanner, typename TPlan>
void
Run(TComplex *   data,
    Extent       size,
    FftDirection direction,
    TPlanner     planner,
    void (*execute)(TPlan, TComplex *, TComplex *),
    void (*destroy)(TPlan))
{
  const auto misalignment = static_cast<Index>(reinterpret_cast<std::uintptr_t>(data) % 16);
  const auto sign = static_cast<int>(direction);
  const auto plan = Plans().Get({ sizeof(TComplex), size.x, size.y, sign, misalignment }, [&] {
    const fftw_iodim64 row{ size.x, 1, 1 };
    const fftw_iodim64 batch{ size.y, size.x, size.x };
    // A measured plan would change the last bits from run to run.
    TPlan made = planner(1, &row, 1, &batch, data, data, sign, FFTW_ESTIMATE);
    Require(made != nullptr, "FFTW cannot transform rows of ", size.x, " pixels.");
    return std::shared_ptr<void>(made, destroy);
  });
  execute(static_cast<TPlan>(plan.get()), data, data);
}

void
TransformInPlace(ComplexFloat * rows, Extent size, FftDirection direction)
{
  Run(reinterpret_cast<fftwf_complex *>(rows),
      size,
      direction,
      fftwf_plan_guru64_dft,
      fftwf_execute_dft,
      fftwf_destroy_plan);
}

void
TransformInPlace(ComplexDouble * rows, Extent size, FftDirection direction)
{
  Run(
    reinterpret_cast<fftw_complex *>(rows), size, direction, fftw_plan_guru64_dft, fftw_execute_dft, fftw_destroy_plan);
}
} // namespace

template <typename T>
void
TransformRows(const View<const Complex<T>> & input, const View<Complex<T>> & output, FftDirection direction)
{
  if (input.data != output.data)
  {
    std::copy_n(input.data, input.size.Count(), output.data);
  }
  TransformInPlace(output.data, output.size, direction);
}

/** Columns go through a transposed strip, since a long stride wastes the cache. */
template <typename T>
void
TransformColumns(const View<const Complex<T>> & input, const View<Complex<T>> & output, FftDirection direction)
{
  const Extent                        size = output.size;
  const std::unique_ptr<Complex<T>[]> strip(new Complex<T>[FftLinesAtOnce * size.y]);
  for (Index left = 0; left < size.x; left += FftLinesAtOnce)
  {
    const Index width = Min(FftLinesAtOnce, size.x - left);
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
    eachPixel([&](Complex<T> & held, Index x, Index y) { held = input(x, y); });
    TransformInPlace(strip.get(), { size.y, width }, direction);
    eachPixel([&](Complex<T> & held, Index x, Index y) { output(x, y) = held; });
  }
}

template void
TransformRows(const View<const ComplexFloat> &, const View<ComplexFloat> &, FftDirection);
template void
TransformRows(const View<const ComplexDouble> &, const View<ComplexDouble> &, FftDirection);
template void
TransformColumns(const View<const ComplexFloat> &, const View<ComplexFloat> &, FftDirection);
template void
TransformColumns(const View<const ComplexDouble> &, const View<ComplexDouble> &, FftDirection);

void
ReleaseFftPlans()
{
  Plans().Clear();
}
} // namespace cudamicroscopy::cpu
