// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/fused/FusedTile.cuh"

/** Where the fields of a multiplexed frame wait while the registers hold another. Each thread reads back what it wrote.
 *
 * Their intensities are summed in full precision. The fields themselves only give the corrections their phase, so they
 * wait as 16-bit numbers, which keeps them in the second-level cache. */
namespace cudamicroscopy::fpm::sequential
{
template <int N>
struct Waiting
{
  static constexpr int Threads = 4 * N;
  /** A thread moves its values four at a time. */
  static constexpr int Quads = N / 16;
  using Values = ComplexFloat[N / 4];

  /** One number for each pixel: first the sum of the intensities, then the factor that corrects every field. */
  __device__ __forceinline__ float4 &
  Reals(int quad) const
  {
    return reals[(blockIdx.x * Quads + quad) * Threads + Afresh(threadIdx.x)];
  }

  /** Keeps a slot's field, and adds a share of its intensity to the sum, or starts that. */
  __device__ __forceinline__ void
  Keep(const Values & values, int slot, float share, bool isFirst) const
  {
    float    greatest = 1e-30F;
    float4 * sums = &Reals(0);
    Unroll<Quads>([&](int quad) {
      const float4 before = isFirst ? float4{} : sums[quad * Threads];
      float        powers[4];
      Unroll<4>([&](int i) {
        powers[i] = Norm(values[4 * quad + i]);
        greatest = FastMax(greatest, powers[i]);
      });
      sums[quad * Threads] = { before.x + share * powers[0],
                               before.y + share * powers[1],
                               before.z + share * powers[2],
                               before.w + share * powers[3] };
    });
    const float   scale = FullScale * InverseSqrt(greatest);
    uint4 * const field = Field(slot);
    Unroll<Quads>([&](int quad) {
      const auto pack = [&](int i) {
        const ComplexFloat & value = values[4 * quad + i];
        return __byte_perm(__float_as_uint(value.re * scale + Bias), __float_as_uint(value.im * scale + Bias), 0x5410);
      };
      field[quad * Threads] = { pack(0), pack(1), pack(2), pack(3) };
    });
    Unit(slot) = 1 / scale;
  }

  /** A slot's field times the factors. */
  __device__ __forceinline__ void
  TakeCorrected(Values & values, int slot) const
  {
    const uint4 * const  field = Field(slot);
    const float4 * const factors = &Reals(0);
    const float          unit = Unit(slot);
    uint4                packed[Quads];
    Unroll<Quads>([&](int quad) { packed[quad] = field[quad * Threads]; });
    Unroll<Quads>([&](int quad) {
      const auto unpack = [&](int i, unsigned bits, float factor) {
        values[4 * quad + i] = ComplexFloat{ __uint_as_float(__byte_perm(bits, BiasBits, 0x7610)) - Bias,
                                             __uint_as_float(__byte_perm(bits, BiasBits, 0x7632)) - Bias } *
                               (factor * unit);
      };
      const float4 factor = factors[quad * Threads];
      unpack(0, packed[quad].x, factor.x);
      unpack(1, packed[quad].y, factor.y);
      unpack(2, packed[quad].z, factor.z);
      unpack(3, packed[quad].w, factor.w);
    });
  }

  /** Each block has its own. Fields and units are of all slots but the first. */
  uint4 *  fields;
  float *  units;
  int      slots;
  float4 * reals;

private:
  /** Adding 2^23 rounds a number into the low bits of a float, and adding 2^15 makes it positive. */
  static constexpr float    Bias = 0x1p23F + 0x1p15F;
  static constexpr unsigned BiasBits = 0x4B000000;
  static constexpr float    FullScale = 32000;

  __device__ __forceinline__ uint4 *
  Field(int slot) const
  {
    return fields + ((blockIdx.x * slots + slot - 1) * Quads * Threads + Afresh(threadIdx.x));
  }

  __device__ __forceinline__ float &
  Unit(int slot) const
  {
    return units[(blockIdx.x * slots + slot - 1) * Threads + Afresh(threadIdx.x)];
  }
};
} // namespace cudamicroscopy::fpm::sequential
