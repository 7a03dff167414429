// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/SmallDft.h"
#include "fpm/solvers/sequential/SequentialMaths.h"

/** The fused kernel's work on the image. FusedTile.cuh describes the passes. */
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

/** A frame's map as bilinear patches, which take one load and three multiply-adds for each part at a pixel. */
template <int N>
struct MapPatches
{
  static constexpr int Side = N / MapCell;

  /** One thread calls this for each cell. */
  __device__ void
  Fill(int cell, const MapNode * nodes)
  {
    const MapNode * const above = nodes + cell / Side * (Side + 1) + cell % Side;
    const MapNode         corners[] = { above[0], above[1], above[Side + 1], above[Side + 2] };
    const auto            patch = [&](float MapNode::*part) {
      const float top = corners[1].*part - corners[0].*part;
      return float4{
        corners[0].*part, top, corners[2].*part - corners[0].*part, corners[3].*part - corners[2].*part - top
      };
    };
    strayLight[cell] = patch(&MapNode::strayLight);
    gain[cell] = patch(&MapNode::gain);
    weight[cell] = patch(&MapNode::weight);
  }

  __device__ __forceinline__ static float
  At(const float4 patch, float acrossX, float acrossY)
  {
    return patch.x + patch.y * acrossX + (patch.z + patch.w * acrossX) * acrossY;
  }

  float4 strayLight[Side * Side];
  float4 gain[Side * Side];
  float4 weight[Side * Side];
};

/** The pixels pass on 4 x 4 values, which become the pixels (k + R i, m + R j). */
template <int N>
struct PixelGroup
{
  static constexpr int R = N / 4;

  __device__ __forceinline__ void
  ToPixels() const
  {
    Unroll<16>([&](int i) { values[i] = i % 4 == 0 ? values[i] : values[i] * twiddles[(i + 3) % 4][k]; });
    Unroll<4>([&](int row) { SmallDft<4, 1>(values + 4 * row); });
    Unroll<12>([&](int i) { values[i + 4] = values[i + 4] * twiddles[i / 4][m]; });
    Unroll<4>([&](int column) { SmallDft<4, 1, 4>(values + column); });
  }

  __device__ __forceinline__ void
  ToFrequencies() const
  {
    Unroll<4>([&](int column) { SmallDft<4, -1, 4>(values + column); });
    Unroll<12>([&](int i) { values[i + 4] = values[i + 4] * Conjugate(twiddles[i / 4][m]); });
    Unroll<4>([&](int row) { SmallDft<4, -1>(values + 4 * row); });
    Unroll<16>([&](int i) { values[i] = i % 4 == 0 ? values[i] : values[i] * Conjugate(twiddles[(i + 3) % 4][k]); });
  }

  /** Calls meanwhile() while the frame loads, and then body(i, intensity, weight) for each pixel. */
  template <typename TMeanwhile, typename TBody>
  __device__ __forceinline__ void
  Measure(const TileShape &     shape,
          const LedVisit &      visit,
          const FrameReader &   frames,
          const MapPatches<N> & patches,
          const TMeanwhile &    meanwhile,
          const TBody &         body) const
  {
    unsigned measured[16];
    frames.Load<R>(k, m, visit.frame, measured);
    meanwhile();

    // The inner pixels lie beyond any margin and its fade.
    const float fadeX[4] = { shape.EdgeFade(k, N), 1, 1, shape.EdgeFade(k + 3 * R, N) };
    const float fadeY[4] = { shape.EdgeFade(m, N), 1, 1, shape.EdgeFade(m + 3 * R, N) };
    const float acrossX = AcrossCell(k);
    const float acrossY = AcrossCell(m);
    const int   firstCell = m / MapCell * patches.Side + k / MapCell;
    const auto  eachPixel = [&](auto isShaded) {
      Unroll<16>([&](int i) {
        const int         cell = firstCell + (i / 4 * patches.Side + i % 4) * (R / MapCell);
        const MapNode     map{ patches.At(patches.strayLight[cell], acrossX, acrossY),
                           isShaded ? patches.At(patches.gain[cell], acrossX, acrossY) : 1,
                           isShaded ? patches.At(patches.weight[cell], acrossX, acrossY) : 1 };
        const Measurement pixel = fpm::Measure(shape, visit, map, frames.Value(measured[i]));
        body(i, pixel.intensity, pixel.weight * (fadeX[i % 4] * fadeY[i / 4]));
      });
    };
    visit.isShaded != 0 ? eachPixel(Constant<1>{}) : eachPixel(Constant<0>{});
  }

  ComplexFloat * values;
  int            k;
  int            m;
  const ComplexFloat (&twiddles)[3][R];
};

/** The factor that turns a field of this power into its correction. Adds the pixel to the misfit. */
__device__ __forceinline__ float
CorrectionFactor(float power, float intensity, float weight, Misfit & misfit)
{
  const float excess = AmplitudeExcess(power, intensity);
  misfit = { misfit.error + weight * excess * (excess * power), misfit.signal + weight * intensity };
  return weight * excess;
}
} // namespace cudamicroscopy::fpm::sequential
