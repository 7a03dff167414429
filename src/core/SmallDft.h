// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Complex.h"
#include "core/Unroll.h"

/** DFTs of a few values in registers, from which fused kernels build their transforms. */
namespace cudamicroscopy
{
/** cos(2 pi k / n) at compile time, for k from -n to n. */
HOST_DEVICE constexpr double
CosineOfTurn(int k, int n)
{
  double term = 1;
  double sum = 1;
  for (int i = 2; i < 50; i += 2)
  {
    term *= -Square(2 * Pi * k / n) / (i * (i - 1));
    sum += term;
  }
  return sum;
}

/** a, b = a + w b, a - w b, for w = exp(2 pi i VSign VK / VN), in at most six fused multiply-adds. */
template <int VK, int VN, int VSign>
HOST_DEVICE ALWAYS_INLINE void
Butterfly(ComplexFloat & a, ComplexFloat & b)
{
  constexpr bool quarter = 4 * VK == VN;
  constexpr auto cosine = static_cast<float>(quarter ? VSign : CosineOfTurn(VK, VN));
  constexpr auto tangent =
    static_cast<float>(quarter ? 0 : VSign * CosineOfTurn(4 * VK - VN, 4 * VN) / CosineOfTurn(VK, VN));
  const float re = VK == 0 ? b.re : quarter ? -b.im : b.re - tangent * b.im;
  const float im = VK == 0 ? b.im : quarter ? b.re : b.im + tangent * b.re;
  b = { a.re - cosine * re, a.im - cosine * im };
  a = { a.re + cosine * re, a.im + cosine * im };
}

/** By the definition, with the sums and differences of the values that lie opposite each other. */
template <int VN, int VSign, int VStride>
HOST_DEVICE ALWAYS_INLINE void
OddDft(const ComplexFloat * input, ComplexFloat * output)
{
  constexpr int pairs = VN / 2;
  ComplexFloat  sums[pairs];
  ComplexFloat  differences[pairs];
  output[0] = input[0];
  Unroll<pairs>([&](int j) {
    sums[j] = input[(j + 1) * VStride] + input[(VN - 1 - j) * VStride];
    differences[j] = input[(j + 1) * VStride] - input[(VN - 1 - j) * VStride];
    output[0] = output[0] + sums[j];
  });
  Unroll<pairs>([&](auto k) {
    ComplexFloat even = input[0];
    ComplexFloat odd{ -0.0F, -0.0F };
    Unroll<pairs>([&](auto j) {
      constexpr int  turn = (decltype(j)::value + 1) * (decltype(k)::value + 1) % VN;
      constexpr auto cosine = static_cast<float>(CosineOfTurn(turn, VN));
      constexpr auto sine = static_cast<float>(VSign * CosineOfTurn(4 * turn - VN, 4 * VN));
      even = even + sums[j] * cosine;
      odd = odd + differences[j] * sine;
    });
    output[k + 1] = { even.re - odd.im, even.im + odd.re };
    output[VN - 1 - k] = { even.re + odd.im, even.im - odd.re };
  });
}

template <int VN, int VSign, int VStride>
HOST_DEVICE ALWAYS_INLINE void
DecimateInTime(const ComplexFloat * input, ComplexFloat * output)
{
  if constexpr (VN == 1)
  {
    output[0] = input[0];
  }
  else if constexpr (VN % 2 == 1)
  {
    OddDft<VN, VSign, VStride>(input, output);
  }
  else
  {
    DecimateInTime<VN / 2, VSign, 2 * VStride>(input, output);
    DecimateInTime<VN / 2, VSign, 2 * VStride>(input + VStride, output + VN / 2);
    Unroll<VN / 2>([&](auto k) { Butterfly<decltype(k)::value, VN, VSign>(output[k], output[k + VN / 2]); });
  }
}

/** The unnormalised DFT of VN values that lie VStride apart, in place and in order. */
template <int VN, int VSign, int VStride = 1>
HOST_DEVICE ALWAYS_INLINE void
SmallDft(ComplexFloat * values)
{
  ComplexFloat result[VN];
  DecimateInTime<VN, VSign, VStride>(values, result);
  Unroll<VN>([&](auto k) { values[k * VStride] = result[k]; });
}
} // namespace cudamicroscopy
