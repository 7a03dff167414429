// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/SmallDft.h"
#include "cpu/Loops.h"

namespace cudamicroscopy::fpm
{
constexpr int Lanes = 8;

/** Calls body(lane) for each SIMD lane, as one pass of vector instructions. */
template <typename TBody>
ALWAYS_INLINE void
ForLanes(const TBody & body)
{
  INDEPENDENT_ITERATIONS
  NEVER_UNROLLED
  for (int lane = 0; lane < Lanes; ++lane)
  {
    body(lane);
  }
}

/** N complex values in each SIMD lane: a few lines of an image, small enough for the first-level cache. */
template <int N>
struct alignas(64) Strip
{
  float re[N * Lanes];
  float im[N * Lanes];

  ComplexFloat
  Get(int i, int lane) const
  {
    return { re[i * Lanes + lane], im[i * Lanes + lane] };
  }

  void
  Set(int i, int lane, const ComplexFloat & value)
  {
    re[i * Lanes + lane] = value.re;
    im[i * Lanes + lane] = value.im;
  }

  void
  ClearFrom(int first)
  {
    std::fill(re + first * Lanes, re + N * Lanes, 0.0F);
    std::fill(im + first * Lanes, im + N * Lanes, 0.0F);
  }

  /** Takes a square block of another strip, with values and lanes swapped. */
  void
  TakeTransposed(int block, const Strip & from, int fromBlock)
  {
    const auto transpose = [](const float * source, float * target) {
      ForLanes([=](int lane) { Unroll<Lanes>([=](int i) { target[i * Lanes + lane] = source[lane * Lanes + i]; }); });
    };
    transpose(from.re + fromBlock * Lanes * Lanes, re + block * Lanes * Lanes);
    transpose(from.im + fromBlock * Lanes * Lanes, im + block * Lanes * Lanes);
  }
};

/** The unnormalised DFT of each lane of a strip, as N / 8 points and then 8. */
template <int N>
class StripDft
{
public:
  StripDft()
  {
    for (int i = 0; i < N; ++i)
    {
      m_Roots[i] = PhasorFloat(static_cast<double>(i) / N);
    }
  }

  template <int VSign>
  void
  Run(Strip<N> & strip)
  {
    cpu::Vectorized([&] {
      constexpr int first = N / 8;
      for (int c = 0; c < 8; ++c)
      {
        ForLanes([&](int lane) {
          ComplexFloat values[first];
          Unroll<first>([&](int i) { values[i] = strip.Get(c + 8 * i, lane); });
          SmallDft<first, VSign>(values);
          Unroll<first>([&](int k) { m_Between.Set(8 * k + c, lane, values[k]); });
        });
      }
      for (int k = 0; k < first; ++k)
      {
        ComplexFloat twiddles[8];
        Unroll<8>([&](int c) { twiddles[c] = { m_Roots[c * k].re, VSign * m_Roots[c * k].im }; });
        ForLanes([&](int lane) {
          ComplexFloat values[8];
          values[0] = m_Between.Get(8 * k, lane);
          Unroll<7>([&](int c) { values[c + 1] = m_Between.Get(8 * k + c + 1, lane) * twiddles[c + 1]; });
          SmallDft<8, VSign>(values);
          Unroll<8>([&](int j) { strip.Set(k + first * j, lane, values[j]); });
        });
      }
    });
  }

private:
  Strip<N>     m_Between;
  ComplexFloat m_Roots[N];
};
} // namespace cudamicroscopy::fpm
