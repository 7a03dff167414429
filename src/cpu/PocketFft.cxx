// SPDX-License-Identifier: Apache-2.0
// Highway compiles this file once for each instruction set. pocketfft's plans then run on one line in each SIMD lane.
#include "core/BoundedCache.h"
#include "cpu/FftLibrary.h"

// All that pocketfft includes, which must not land in the namespace below.
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/PocketFft.cxx"
// With wider vectors, long lines would outgrow the cache.
#define HWY_DISABLED_TARGETS                                                                                           \
  (HWY_AVX10_2 | HWY_AVX3_SPR | HWY_AVX3_ZEN4 | HWY_AVX3_DL | HWY_AVX3 | HWY_SSE4 | HWY_SSSE3 | HWY_ALL_SVE | HWY_RVV)
#include <hwy/foreach_target.h>

#include "cpu/Transpose.h"

#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace cudamicroscopy::cpu::HWY_NAMESPACE
{
#undef POCKETFFT_HDRONLY_H
#define POCKETFFT_NO_MULTITHREADING
#include <pocketfft_hdronly.h>

template <typename T>
BoundedCache<Index, const pocketfft::detail::pocketfft_c<T>> &
Plans()
{
  static BoundedCache<Index, const pocketfft::detail::pocketfft_c<T>> plans(32);
  return plans;
}

#ifdef POCKETFFT_NO_VECTORS
using Floats = float;
using Doubles = double;
#else
using Floats = float __attribute__((vector_size(HWY_LANES(float) * sizeof(float))));
using Doubles = double __attribute__((vector_size(HWY_LANES(double) * sizeof(double))));
#endif

/** Declared only: a template's argument would lose the attribute. */
Floats
VectorOf(float);
Doubles
VectorOf(double);

/** Up to FftLinesAtOnce lines, in groups of one for each lane. */
template <typename T>
class Lines
{
public:
  using Vector = decltype(VectorOf(T{}));
  static constexpr int Lanes = sizeof(Vector) / sizeof(T);

  Lines(Index length, Index groups, FftDirection direction)
    : m_Plan(Plans<T>().Get(length, [&] { return std::make_shared<const pocketfft::detail::pocketfft_c<T>>(length); }))
    , m_Length(length)
    , m_Points(length * groups)
    , m_IsForward(direction == FftDirection::Forward)
  {}

  /** The lanes of a group's ith number, where the real and imaginary parts of its points take turns. */
  T *
  Number(Index i, Index group = 0)
  {
    return reinterpret_cast<T *>(m_Points.data() + group * m_Length) + i * Lanes;
  }

  void
  Clear(Index group)
  {
    std::fill_n(Number(0, group), 2 * m_Length * Lanes, T{ 0 });
  }

  void
  Transform(Index group)
  {
    m_Plan->exec(m_Points.data() + group * m_Length, T{ 1 }, m_IsForward);
  }

private:
  std::shared_ptr<const pocketfft::detail::pocketfft_c<T>> m_Plan;
  Index                                                    m_Length;
  pocketfft::detail::arr<pocketfft::detail::cmplx<Vector>> m_Points;
  bool                                                     m_IsForward;
};

template <typename T>
void
RunRows(const View<const Complex<T>> & input, const View<Complex<T>> & output, FftDirection direction)
{
  constexpr int lanes = Lines<T>::Lanes;
  const Index   numbers = 2 * input.size.x;
  Lines<T>      lines(input.size.x, 1, direction);
  for (Index top = 0; top < input.size.y; top += lanes)
  {
    const T * const from = &input(0, top).re;
    T * const       to = &output(0, top).re;
    const Index     rows = Min<Index>(lanes, input.size.y - top);
    const Index     inSquares = std::is_same_v<T, float> && rows == lanes ? numbers / lanes * lanes : 0;
    if (rows < lanes)
    {
      lines.Clear(0);
    }
    if constexpr (std::is_same_v<T, float>)
    {
      for (Index i = 0; i < inSquares; i += lanes)
      {
        Transpose<lanes>([&](int row) { return from + row * numbers + i; }, [&](int j) { return lines.Number(i + j); });
      }
    }
    for (Index i = inSquares; i < numbers; ++i)
    {
      for (Index row = 0; row < rows; ++row)
      {
        lines.Number(i)[row] = from[row * numbers + i];
      }
    }
    lines.Transform(0);
    if constexpr (std::is_same_v<T, float>)
    {
      for (Index i = 0; i < inSquares; i += lanes)
      {
        Transpose<lanes>([&](int j) { return lines.Number(i + j); }, [&](int row) { return to + row * numbers + i; });
      }
    }
    for (Index i = inSquares; i < numbers; ++i)
    {
      for (Index row = 0; row < rows; ++row)
      {
        to[row * numbers + i] = lines.Number(i)[row];
      }
    }
  }
}

/** Moves one row of some columns into their lanes, or back. */
template <typename T>
HWY_INLINE void
Deal(const Complex<T> * row, Index count, T * lanes)
{
  constexpr int                 width = Lines<T>::Lanes;
  const hn::CappedTag<T, width> tag;
  if (count >= width)
  {
    hn::Vec<decltype(tag)> re;
    hn::Vec<decltype(tag)> im;
    hn::LoadInterleaved2(tag, &row->re, re, im);
    hn::StoreU(re, tag, lanes);
    hn::StoreU(im, tag, lanes + width);
    return;
  }
  for (Index x = 0; x < width; ++x)
  {
    lanes[x] = x < count ? row[x].re : 0;
    lanes[width + x] = x < count ? row[x].im : 0;
  }
}

template <typename T>
HWY_INLINE void
Collect(const T * lanes, Index count, Complex<T> * row)
{
  constexpr int                 width = Lines<T>::Lanes;
  const hn::CappedTag<T, width> tag;
  if (count >= width)
  {
    hn::StoreInterleaved2(hn::LoadU(tag, lanes), hn::LoadU(tag, lanes + width), tag, &row->re);
    return;
  }
  for (Index x = 0; x < count; ++x)
  {
    row[x] = { lanes[x], lanes[width + x] };
  }
}

template <typename T>
void
RunColumns(const View<const Complex<T>> & input, const View<Complex<T>> & output, FftDirection direction)
{
  constexpr Index lanes = Lines<T>::Lanes;
  constexpr Index rowsAhead = 6; // the processor foresees no stride of a page or more
  const Extent    size = input.size;
  Lines<T>        lines(size.y, DivideRoundingUp(Min(size.x, FftLinesAtOnce), lanes), direction);
  for (Index left = 0; left < size.x; left += FftLinesAtOnce)
  {
    const Index groups = DivideRoundingUp(Min(size.x - left, FftLinesAtOnce), lanes);
    for (Index y = 0; y < size.y; ++y)
    {
      for (Index group = 0, x = left; group < groups; ++group, x += lanes)
      {
        hwy::Prefetch(&input(x, Min(y + rowsAhead, size.y - 1)));
        Deal(&input(x, y), size.x - x, lines.Number(2 * y, group));
      }
    }
    for (Index group = 0; group < groups; ++group)
    {
      lines.Transform(group);
    }
    for (Index y = 0; y < size.y; ++y)
    {
      for (Index group = 0, x = left; group < groups; ++group, x += lanes)
      {
        hwy::Prefetch(&output(x, Min(y + rowsAhead, size.y - 1)));
        Collect(lines.Number(2 * y, group), size.x - x, &output(x, y));
      }
    }
  }
}

void
ClearPlans()
{
  Plans<float>().Clear();
  Plans<double>().Clear();
}
} // namespace cudamicroscopy::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cudamicroscopy::cpu
{
template <typename T>
void
TransformRows(const View<const Complex<T>> & input, const View<Complex<T>> & output, FftDirection direction)
{
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(RunRows<T>)(input, output, direction);
}

template <typename T>
void
TransformColumns(const View<const Complex<T>> & input, const View<Complex<T>> & output, FftDirection direction)
{
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(RunColumns<T>)(input, output, direction);
}

template void
TransformRows(const View<const ComplexFloat> &, const View<ComplexFloat> &, FftDirection);
template void
TransformRows(const View<const ComplexDouble> &, const View<ComplexDouble> &, FftDirection);
template void
TransformColumns(const View<const ComplexFloat> &, const View<ComplexFloat> &, FftDirection);
template void
TransformColumns(const View<const ComplexDouble> &, const View<ComplexDouble> &, FftDirection);

HWY_EXPORT(ClearPlans);

void
ReleaseFftPlans()
{
  HWY_DYNAMIC_DISPATCH(ClearPlans)();
}
} // namespace cudamicroscopy::cpu
#endif
