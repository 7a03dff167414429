// SPDX-License-Identifier: Apache-2.0
// Highway includes this once for each instruction set, which is what the guard allows.
#if defined(CUDA_MICROSCOPY_TRANSPOSE_H) == defined(HWY_TARGET_TOGGLE)
#  ifdef CUDA_MICROSCOPY_TRANSPOSE_H
#    undef CUDA_MICROSCOPY_TRANSPOSE_H
#  else
#    define CUDA_MICROSCOPY_TRANSPOSE_H
#  endif

#  include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cudamicroscopy::cpu::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

/** A vector of the four values at an offset in each of the rows first, first + 4, and so on. */
template <int VLanes, typename TRow>
HWY_INLINE auto
LoadQuads(const TRow & row, int first, int offset)
{
  const hn::CappedTag<float, VLanes> tag;
  if constexpr (VLanes <= 4)
  {
    return hn::LoadU(tag, row(first) + offset);
  }
  else
  {
    return Combine(
      tag, LoadQuads<VLanes / 2>(row, first + VLanes / 2, offset), LoadQuads<VLanes / 2>(row, first, offset));
  }
}

/** to(i)[j] = from(j)[i] over a square. The loads move blocks of 4 x 4 into place, and shuffles turn those. */
template <int VLanes, typename TFrom, typename TTo>
HWY_INLINE void
Transpose(const TFrom & from, const TTo & to)
{
  if constexpr (VLanes == 1)
  {
    *to(0) = *from(0);
  }
  else
  {
    const hn::CappedTag<float, VLanes> tag;
    for (int i = 0; i < VLanes; i += 4)
    {
      const auto a = LoadQuads<VLanes>(from, 0, i);
      const auto b = LoadQuads<VLanes>(from, 1, i);
      const auto c = LoadQuads<VLanes>(from, 2, i);
      const auto d = LoadQuads<VLanes>(from, 3, i);
      const auto lowAC = InterleaveLower(tag, a, c);
      const auto lowBD = InterleaveLower(tag, b, d);
      const auto highAC = InterleaveUpper(tag, a, c);
      const auto highBD = InterleaveUpper(tag, b, d);
      StoreU(InterleaveLower(tag, lowAC, lowBD), tag, to(i));
      StoreU(InterleaveUpper(tag, lowAC, lowBD), tag, to(i + 1));
      StoreU(InterleaveLower(tag, highAC, highBD), tag, to(i + 2));
      StoreU(InterleaveUpper(tag, highAC, highBD), tag, to(i + 3));
    }
  }
}
} // namespace cudamicroscopy::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
