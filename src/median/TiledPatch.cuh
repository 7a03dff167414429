// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "median/Keys.h"

/** How a patch of pixels gets to shared memory as keys, and its results back. */
namespace cudamicroscopy::median::tiled
{
/** The sizes for a network and pixels of VBytes. Pixels of up to 16 bits go two to a word, from two patches that lie
 * one above the other. */
template <typename TNetwork, int VBytes>
struct Patch
{
  using Word = std::conditional_t<VBytes == 8, std::int64_t, std::int32_t>;
  static constexpr bool Paired = VBytes == 2;
  static constexpr bool Flat = TNetwork::Window.z == 1;

  static constexpr int Threads = 128;
  static constexpr int Width = (Flat ? 512 : 256) / sizeof(Word);
  static constexpr int Height = !Flat ? 8 : TNetwork::Window.y <= 7 ? 16 : 32;
  static constexpr int Depth = Flat ? 1 : 4;
  static constexpr int Rows = Height * Depth;

  static constexpr int HaloWidth = TNetwork::Window.x - 1;
  static constexpr int PaddedHeight = Height + TNetwork::Window.y - 1;
  static constexpr int PaddedRows = PaddedHeight * (Depth + TNetwork::Window.z - 1);
  static constexpr int Pitch = DivideRoundingUp(Width + HaloWidth, 4) * 4; // keeps tiles aligned for wide loads

  static constexpr int TileWidth = TNetwork::Tile.x;
  static constexpr int TileHeight = TNetwork::Tile.y;
  static constexpr int TileDepth = TNetwork::Tile.z;
  static constexpr int Layers = Paired ? 2 : 1;
};

/** A job's pixels for each width that one kernel takes. */
template <int VBytes>
struct Pixels
{
  explicit Pixels(const Job & job)
    : samples(job)
  {}

  template <typename TVisitor>
  __device__ __forceinline__ void
  Visit(const TVisitor & visitor) const
  {
    visitor(samples);
  }

  Samples<std::conditional_t<VBytes == 8, std::int64_t, std::int32_t>> samples;
};

template <>
struct Pixels<2>
{
  explicit Pixels(const Job & job)
    : bytes(job)
    , shorts(job)
    , areBytes(SizeOf(job.input.type) == 1)
  {}

  template <typename TVisitor>
  __device__ __forceinline__ void
  Visit(const TVisitor & visitor) const
  {
    areBytes ? visitor(bytes) : visitor(shorts);
  }

  Samples<std::int8_t>  bytes;
  Samples<std::int16_t> shorts;
  bool                  areBytes;
};

/** Some columns of a patch on their way to shared memory. A thread owns some rows of one column, and has all their
 * loads in flight at once. */
template <typename TPatch, int VColumns>
class Strip
{
public:
  template <typename T>
  __device__ __forceinline__
  Strip(const Samples<T> & samples, const void * const * rows, int left, int column)
    : m_Column(column)
  {
    const int x = samples.Column(left + column);
#pragma unroll
    for (int i = 0; i < Count; ++i)
    {
#pragma unroll
      for (int layer = 0; layer < TPatch::Layers; ++layer)
      {
        const auto * row = static_cast<const T *>(rows[Min(Row(i), TPatch::PaddedRows - 1) * TPatch::Layers + layer]);
        m_Bits[i][layer] = Owns(i) ? __ldg(row + x) : 0;
      }
    }
  }

  template <typename T>
  __device__ __forceinline__ void
  Store(const KeyCode<T> & code, typename TPatch::Word * keys) const
  {
#pragma unroll
    for (int i = 0; i < Count; ++i)
    {
      typename TPatch::Word word;
      if constexpr (TPatch::Paired)
      {
        // Encoding an integer flips the same bits whatever its value.
        word = Pack(m_Bits[i][0], m_Bits[i][1]) ^ Pack(code.Encode(0), code.Encode(0));
      }
      else
      {
        word = code.Encode(m_Bits[i][0]);
      }
      if (Owns(i))
      {
        keys[Row(i) * TPatch::Pitch + m_Column] = word;
      }
    }
  }

private:
  static constexpr int RowsAtOnce = TPatch::Threads / VColumns;
  static constexpr int Count = DivideRoundingUp(TPatch::PaddedRows, RowsAtOnce);

  static __device__ __forceinline__ int
  Pack(int low, int high)
  {
    return static_cast<int>(__byte_perm(low, high, 0x5410));
  }

  static __device__ __forceinline__ int
  Row(int i)
  {
    return i * RowsAtOnce + static_cast<int>(threadIdx.x / VColumns);
  }

  static __device__ __forceinline__ bool
  Owns(int i)
  {
    return (TPatch::Threads % VColumns == 0 || threadIdx.x < RowsAtOnce * VColumns) &&
           ((i + 1) * RowsAtOnce <= TPatch::PaddedRows || Row(i) < TPatch::PaddedRows);
  }

  int                   m_Column;
  typename TPatch::Word m_Bits[Count][TPatch::Layers];
};

/** The y and z of a padded row, whose layers are counted fastest. */
template <typename TPatch>
__device__ __forceinline__ int2
PlaceOfRow(int3 corner, unsigned number)
{
  const int row = number / TPatch::Layers;
  const int layer = number % TPatch::Layers;
  return { corner.y + row % TPatch::PaddedHeight + layer * TPatch::Height, corner.z + row / TPatch::PaddedHeight };
}

/** Reads under the border Extend, which needs no test for each sample. */
template <typename TPatch, typename T>
__device__ __forceinline__ void
ReadPatch(Samples<T> samples, int3 corner, const void ** rows, typename TPatch::Word * keys)
{
  samples.border = Border::Extend;
#pragma unroll 1
  for (unsigned i = threadIdx.x; i < TPatch::PaddedRows * TPatch::Layers; i += TPatch::Threads)
  {
    const int2 place = PlaceOfRow<TPatch>(corner, i);
    rows[i] = samples.Row(place.x, place.y);
  }
  __syncthreads();
  constexpr int                          radius = TPatch::HaloWidth / 2;
  const int                              side = threadIdx.x % TPatch::HaloWidth;
  const Strip<TPatch, TPatch::Width>     body(samples, rows, corner.x, radius + threadIdx.x % TPatch::Width);
  const Strip<TPatch, TPatch::HaloWidth> halo(samples, rows, corner.x, side < radius ? side : side + TPatch::Width);
  body.Store(samples.code, keys);
  halo.Store(samples.code, keys);
}

/** Turns the border Extend into Zero. A thread owns some rows. */
template <typename TPatch, typename T>
__device__ __forceinline__ void
ZeroOutside(const Samples<T> & samples, int3 corner, typename TPatch::Word * keys)
{
  using Key = std::conditional_t<TPatch::Paired, short, T>;
  constexpr int length = TPatch::Width + TPatch::HaloWidth;
  const int     left = corner.x + static_cast<int>(samples.corner.x);
  __syncthreads();
#pragma unroll 1
  for (unsigned i = threadIdx.x; i < TPatch::PaddedRows * TPatch::Layers; i += TPatch::Threads)
  {
    const int2  place = PlaceOfRow<TPatch>(corner, i);
    Key * const row = reinterpret_cast<Key *>(keys + i / TPatch::Layers * TPatch::Pitch) + i % TPatch::Layers;
    const int   end = samples.Row(place.x, place.y) == nullptr ? 0 : static_cast<int>(samples.input.size.x) - left;
    for (const int2 span : { int2{ 0, -left }, int2{ end, length } })
    {
#pragma unroll 1
      for (int x = span.x; x < span.y; ++x)
      {
        row[x * TPatch::Layers] = samples.code.Encode(0);
      }
    }
  }
}

template <typename TPatch, typename T>
__device__ __forceinline__ void
WritePatch(const Samples<T> & samples, int3 corner, const typename TPatch::Word * results)
{
  constexpr int rowsAtOnce = TPatch::Threads / TPatch::Width;
  const int     x = threadIdx.x % TPatch::Width;
  const int     top = threadIdx.x / TPatch::Width;
  const int     depth = Min(static_cast<int>(samples.output.size.z) - corner.z, TPatch::Depth);
  if (corner.x + x >= samples.output.size.x)
  {
    return;
  }
#pragma unroll 1
  for (int part = 0; part < depth * TPatch::Layers; ++part)
  {
    const int    z = part / TPatch::Layers;
    const int    layer = part % TPatch::Layers;
    const int    first = corner.y + layer * TPatch::Height + top;
    const int    left = static_cast<int>(samples.output.size.y) - first;
    const auto * word = results + (z * TPatch::Height + top) * TPatch::Width + x;
    T *          pixel = &samples.output(corner.x + x, first, corner.z + z);
    const auto   write = [&](int y) {
      *pixel = samples.code.Decode(static_cast<T>(word[y * TPatch::Width] >> 16 * layer));
      pixel += rowsAtOnce * samples.output.rowStride;
    };
    if (left + top >= TPatch::Height)
    {
#pragma unroll 8
      for (int y = 0; y < TPatch::Height; y += rowsAtOnce)
      {
        write(y);
      }
    }
    else
    {
#pragma unroll 1
      for (int y = 0; y < left; y += rowsAtOnce)
      {
        write(y);
      }
    }
  }
}
} // namespace cudamicroscopy::median::tiled
