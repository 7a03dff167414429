// SPDX-License-Identifier: Apache-2.0
// Highway includes this once for each instruction set, which is what the guard allows.
#if defined(CUDA_MICROSCOPY_STRIP_H) == defined(HWY_TARGET_TOGGLE)
#  ifdef CUDA_MICROSCOPY_STRIP_H
#    undef CUDA_MICROSCOPY_STRIP_H
#  else
#    define CUDA_MICROSCOPY_STRIP_H
#  endif

#  include "core/SmallDft.h"
#  include "cpu/Loops.h"
#  include "cpu/Transpose.h"

#  include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cudamicroscopy::fpm::sequential::HWY_NAMESPACE
{
constexpr int Lanes = HWY_MIN(HWY_LANES(float), 16);

/** Calls body(lane) for each SIMD lane, as one pass of vector instructions. */
template <typename TBody>
HWY_FLATTEN void
ForLanes(const TBody & body)
{
  INDEPENDENT_ITERATIONS
  NEVER_UNROLLED
  for (int lane = 0; lane < Lanes; ++lane)
  {
    body(lane);
  }
}

/** One complex value in each SIMD lane. */
struct alignas(Lanes * sizeof(float)) Pack
{
  float re[Lanes];
  float im[Lanes];

  ComplexFloat
  Get(int lane) const
  {
    return { re[lane], im[lane] };
  }

  void
  Set(int lane, const ComplexFloat & value)
  {
    re[lane] = value.re;
    im[lane] = value.im;
  }
};

/** Swaps packs and lanes. from(i) and to(i) give the packs of the two squares. */
template <typename TFrom, typename TTo>
HWY_INLINE void
TransposePacks(const TFrom & from, const TTo & to)
{
  cpu::HWY_NAMESPACE::Transpose<Lanes>([&](int i) { return from(i).re; }, [&](int i) { return to(i).re; });
  cpu::HWY_NAMESPACE::Transpose<Lanes>([&](int i) { return from(i).im; }, [&](int i) { return to(i).im; });
}

/** A few lines of an image, one in each SIMD lane, small enough for the first-level cache. */
template <int N>
using Strip = std::array<Pack, N>;

/** The unnormalised DFTs of a strip's lanes, in place, as N / 8 points and then 8. Frequencies lie in order; pixels lie
 * at PlaceOf(), which saves sorting them. */
template <int N>
class StripDft
{
public:
  static constexpr int Groups = N / 8;

  StripDft()
  {
    for (int i = 0; i < N; ++i)
    {
      const int group = i / 8;
      m_Twiddles[i] = PhasorAs<float>(static_cast<double>(group * (i % 8)) / N);
    }
  }

  /** It adds up over the bits of its argument. */
  static constexpr int
  PlaceOf(int pixel)
  {
    return pixel % Groups * 8 + pixel / Groups;
  }

  /** Calls change(pixel, lane, value) on each result while it is in a register. */
  template <typename TChange>
  HWY_FLATTEN void
  ToPixels(Strip<N> & strip, const TChange & change) const
  {
    AcrossGroups<1>(strip);
    InGroups(strip, [&](const ComplexFloat * twiddles, ComplexFloat * values, int group, int lane) {
      Unroll<7>([&](int i) { values[i + 1] = values[i + 1] * twiddles[i + 1]; });
      SmallDft<8, 1>(values);
      Unroll<8>([&](int i) { change(group + Groups * i, lane, values[i]); });
    });
  }

  HWY_FLATTEN void
  ToFrequencies(Strip<N> & strip) const
  {
    InGroups(strip, [](const ComplexFloat * twiddles, ComplexFloat * values, int /*group*/, int /*lane*/) {
      SmallDft<8, -1>(values);
      Unroll<7>([&](int i) { values[i + 1] = values[i + 1] * Conjugate(twiddles[i + 1]); });
    });
    AcrossGroups<-1>(strip);
  }

private:
  template <int VSign>
  static void
  AcrossGroups(Strip<N> & strip)
  {
    for (int first = 0; first < 8; ++first)
    {
      ForLanes([&](int lane) {
        ComplexFloat values[Groups];
        Unroll<Groups>([&](int i) { values[i] = strip[first + 8 * i].Get(lane); });
        SmallDft<Groups, VSign>(values);
        Unroll<Groups>([&](int i) { strip[first + 8 * i].Set(lane, values[i]); });
      });
    }
  }

  template <typename TBody>
  void
  InGroups(Strip<N> & strip, const TBody & body) const
  {
    for (int group = 0; group < Groups; ++group)
    {
      ComplexFloat twiddles[8];
      Unroll<8>([&](int i) { twiddles[i] = m_Twiddles[8 * group + i]; });
      ForLanes([&](int lane) {
        ComplexFloat values[8];
        Unroll<8>([&](int i) { values[i] = strip[8 * group + i].Get(lane); });
        body(twiddles, values, group, lane);
        Unroll<8>([&](int i) { strip[8 * group + i].Set(lane, values[i]); });
      });
    }
  }

  ComplexFloat m_Twiddles[N];
};
} // namespace cudamicroscopy::fpm::sequential::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
