// SPDX-License-Identifier: Apache-2.0
#include "cpu/Fftw.h"

#include "core/BoundedCache.h"
#include "core/Error.h"

#include <array>
#include <fftw3.h>

namespace cudamicroscopy::cpu
{
namespace
{
using PlanCache = BoundedCache<std::array<Index, 6>, void>;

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
    Index        columns,
    Index        rows,
    Index        count,
    FftDirection direction,
    TPlanner     planner,
    void (*execute)(TPlan, TComplex *, TComplex *),
    void (*destroy)(TPlan))
{
  const auto misalignment = static_cast<Index>(reinterpret_cast<std::uintptr_t>(data) % 16);
  const auto sign = static_cast<int>(direction);
  const auto plan = Plans().Get({ sizeof(TComplex), columns, rows, count, sign, misalignment }, [&] {
    const fftw_iodim64 axes[] = { { rows, columns, columns }, { columns, 1, 1 } };
    const fftw_iodim64 batch{ count, rows * columns, rows * columns };
    // A measured plan would change the last bits from run to run.
    TPlan made = planner(2, axes, 1, &batch, data, data, sign, FFTW_ESTIMATE);
    Require(made != nullptr, "FFTW cannot transform ", columns, " x ", rows, " pixels.");
    return std::shared_ptr<void>(made, destroy);
  });
  execute(static_cast<TPlan>(plan.get()), data, data);
}
} // namespace

void
TransformInPlace(ComplexFloat * data, Index columns, Index rows, Index count, FftDirection direction)
{
  Run(reinterpret_cast<fftwf_complex *>(data),
      columns,
      rows,
      count,
      direction,
      fftwf_plan_guru64_dft,
      fftwf_execute_dft,
      fftwf_destroy_plan);
}

void
TransformInPlace(ComplexDouble * data, Index columns, Index rows, Index count, FftDirection direction)
{
  Run(reinterpret_cast<fftw_complex *>(data),
      columns,
      rows,
      count,
      direction,
      fftw_plan_guru64_dft,
      fftw_execute_dft,
      fftw_destroy_plan);
}

void
ReleaseFftPlans()
{
  Plans().Clear();
}
} // namespace cudamicroscopy::cpu
