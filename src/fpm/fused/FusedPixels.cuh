// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/SmallDft.h"
#include "fpm/solvers/SequentialMaths.h"

/** The fused kernel's work on the image. FusedKernel.cuh describes the passes. */
namespace cudamicroscopy::fpm::sequential
{
/** The frames, with a pixel type that is known only at run time, which keeps the kernels few. */
struct FrameReader
{
  const std::byte *    corner;
  const AnyConstView & frames;
  int                  pixelBytes;

  /** Starts to load 4 x 4 pixels that lie VSpacing apart. */
  template <int VSpacing>
  __device__ __forceinline__ void
  Load(int x, int y, int frame, unsigned (&bits)[16]) const
  {
    const auto load = [&](auto type) {
      const auto * const first =
        reinterpret_cast<const decltype(type) *>(corner) + frame * frames.sliceStride + y * frames.rowStride + x;
      Unroll<16>([&](int i) { bits[i] = __ldg(first + i / 4 * VSpacing * frames.rowStride + i % 4 * VSpacing); });
    };
    pixelBytes == 2 ? load(std::uint16_t{}) : pixelBytes == 1 ? load(std::uint8_t{}) : load(unsigned{});
  }

  /** An integer goes into the mantissa of 2^23, so that all types take the same two instructions. */
  __device__ __forceinline__ float
  Value(unsigned bits) const
  {
    const float bias = pixelBytes == 4 ? 0 : 0x1p23F;
    return __uint_as_float(bits | __float_as_uint(bias)) - bias;
  }
};

/** The pixels pass on 4 x 4 values, there and back, with the correction in between. */
template <int N>
__device__ __forceinline__ Misfit
CorrectPixels(ComplexFloat *      values,
              const TileShape &   shape,
              const Step &        step,
              const FrameReader & frames,
              int                 k,
              int                 m,
              const ComplexFloat (&twiddles)[3][N / 4])
{
  constexpr int R = N / 4;
  unsigned      measured[16];
  frames.Load<R>(k, m, step.frame, measured);

  Unroll<16>([&](int i) { values[i] = i % 4 == 0 ? values[i] : values[i] * twiddles[(i + 3) % 4][k]; });
  Unroll<4>([&](int row) { SmallDft<4, 1>(values + 4 * row); });
  Unroll<12>([&](int i) { values[i + 4] = values[i + 4] * twiddles[i / 4][m]; });
  Unroll<4>([&](int column) { SmallDft<4, 1, 4>(values + column); });

  const float fadeX[4] = { EdgeFade(k, N), 1, 1, EdgeFade(k + 3 * R, N) };
  const float fadeY[4] = { EdgeFade(m, N), 1, 1, EdgeFade(m + 3 * R, N) };
  Misfit      misfit{};
  Unroll<16>([&](int i) {
    const float weight = fadeX[i % 4] * fadeY[i / 4];
    const float power = Norm(values[i]);
    const float intensity = shape.Target(step, frames.Value(measured[i]), power);
    const float excess = AmplitudeExcess(power, intensity);
    values[i] = values[i] * (weight * excess);
    misfit = { misfit.error + weight * excess * (excess * power), misfit.signal + weight * intensity };
  });

  Unroll<4>([&](int column) { SmallDft<4, -1, 4>(values + column); });
  Unroll<12>([&](int i) { values[i + 4] = values[i + 4] * Conjugate(twiddles[i / 4][m]); });
  Unroll<4>([&](int row) { SmallDft<4, -1>(values + 4 * row); });
  Unroll<16>([&](int i) { values[i] = i % 4 == 0 ? values[i] : values[i] * Conjugate(twiddles[(i + 3) % 4][k]); });
  return misfit;
}

} // namespace cudamicroscopy::fpm::sequential
