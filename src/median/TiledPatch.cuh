// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "median/TiledJob.h"

/** How a patch of pixels gets to shared memory as keys, and its results back. */
namespace cudamicroscopy::median::tiled
{
template <int VBytes>
struct WordOf
{
  using Type = int;
};

template <>
struct WordOf<8>
{
  using Type = long long;
};

/** The sizes for a network and pixels of VBytes. Pixels of up to 16 bits go two to a word, from two patches that lie
 * one above the other. The width divides the block's threads, and a slice has no fewer pixels than those. */
template <typename TNetwork, int VBytes, int VWidth, int VHeight, int VDepth>
struct Patch
{
  using Word = typename WordOf<VBytes>::Type;
  static constexpr bool Paired = VBytes == 2;

  static constexpr int Threads = BlockThreads;
  static constexpr int Width = VWidth;
  static constexpr int Height = VHeight;
  static constexpr int Depth = VDepth;
  static constexpr int Rows = Height * Depth;

  static constexpr int HaloWidth = TNetwork::Window.x - 1;
  static constexpr int PaddedHeight = Height + TNetwork::Window.y - 1;
  static constexpr int PaddedRows = PaddedRowsOf(TNetwork::Window, { Width, Height, Depth });
  static constexpr int Pitch = PitchOf(TNetwork::Window, { Width, Height, Depth });

  static constexpr int TileWidth = TNetwork::Tile.x;
  static constexpr int TileHeight = TNetwork::Tile.y;
  static constexpr int TileDepth = TNetwork::Tile.z;
  static constexpr int Layers = Paired ? 2 : 1;
};

/** A job's pixels as integers of type T. Places count from its corner, and beyond the input the nearest pixel stands
 * in.
 */
template <typename T>
struct Pixels
{
  __device__ __forceinline__ explicit Pixels(const TiledJob & given)
    : job(given)
    , code{ static_cast<T>(given.code.flip), static_cast<T>(given.code.shift) }
  {}

  __device__ __forceinline__ int
  Column(int x) const
  {
    return Clamp(x + job.corner.x, 0, job.input.size.x - 1);
  }

  __device__ __forceinline__ const T *
  Row(int y, int z) const
  {
    return static_cast<const T *>(job.input.data) +
           Clamp(y + job.corner.y, 0, job.input.size.y - 1) * job.input.rowStride +
           Clamp(z + job.corner.z, 0, job.input.size.z - 1) * job.input.sliceStride;
  }

  __device__ __forceinline__ bool
  HasRow(int y, int z) const
  {
    return static_cast<unsigned>(y + job.corner.y) < static_cast<unsigned>(job.input.size.y) &&
           static_cast<unsigned>(z + job.corner.z) < static_cast<unsigned>(job.input.size.z);
  }

  const TiledJob & job;
  KeyCode<T>       code;
};

/** Calls the visitor with the job's Pixels. One kernel takes both widths of up to 16 bits. */
template <typename TPatch, typename TVisitor>
__device__ __forceinline__ void
VisitPixels(const TiledJob & job, const TVisitor & visitor)
{
  if constexpr (TPatch::Paired)
  {
    job.pixelBytes == 1 ? visitor(Pixels<signed char>(job)) : visitor(Pixels<short>(job));
  }
  else
  {
    visitor(Pixels<typename TPatch::Word>(job));
  }
}

/** Some columns of a patch on their way to shared memory. A thread owns some rows of one column, and has all their
 * loads in flight at once. */
template <typename TPatch, int VColumns>
class Strip
{
public:
  template <typename T>
  __device__ __forceinline__
  Strip(const Pixels<T> & samples, const void * const * rows, int left, int column)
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
ReadPatch(const Pixels<T> & samples, int3 corner, const void ** rows, typename TPatch::Word * keys)
{
#pragma unroll 1
  for (unsigned i = threadIdx.x; i < TPatch::PaddedRows * TPatch::Layers; i += TPatch::Threads)
  {
    const int2 place = PlaceOfRow<TPatch>(corner, i);
    rows[i] = samples.Row(place.x, place.y);
  }
  __syncthreads();
  const Strip<TPatch, TPatch::Width> body(samples, rows, corner.x, TPatch::HaloWidth / 2 + threadIdx.x % TPatch::Width);
  if constexpr (TPatch::HaloWidth > 0)
  {
    const int                              side = threadIdx.x % TPatch::HaloWidth;
    const Strip<TPatch, TPatch::HaloWidth> halo(
      samples, rows, corner.x, side < TPatch::HaloWidth / 2 ? side : side + TPatch::Width);
    halo.Store(samples.code, keys);
  }
  body.Store(samples.code, keys);
}

/** Declared only, for the type that a pixel's key has in shared memory. */
template <typename T>
__device__ T KeyLike(T);
__device__ short
KeyLike(signed char);

/** Turns the border Extend into Zero. A thread owns some rows. */
template <typename TPatch, typename T>
__device__ __forceinline__ void
ZeroOutside(const Pixels<T> & samples, int3 corner, typename TPatch::Word * keys)
{
  using Key = decltype(KeyLike(T{}));
  constexpr int length = TPatch::Width + TPatch::HaloWidth;
  const int     left = corner.x + samples.job.corner.x;
  __syncthreads();
#pragma unroll 1
  for (unsigned i = threadIdx.x; i < TPatch::PaddedRows * TPatch::Layers; i += TPatch::Threads)
  {
    const int2  place = PlaceOfRow<TPatch>(corner, i);
    Key * const row = reinterpret_cast<Key *>(keys + i / TPatch::Layers * TPatch::Pitch) + i % TPatch::Layers;
    const int   end = samples.HasRow(place.x, place.y) ? samples.job.input.size.x - left : 0;
    const auto  clear = [&](int from, int to) {
#pragma unroll 1
      for (int x = from; x < to; ++x)
      {
        row[x * TPatch::Layers] = samples.code.Encode(0);
      }
    };
    clear(0, -left);
    clear(end, length);
  }
}

template <typename TPatch, typename T>
__device__ __forceinline__ void
WritePatch(const Pixels<T> & samples, int3 corner, const typename TPatch::Word * results)
{
  constexpr int rowsAtOnce = TPatch::Threads / TPatch::Width;
  const int     x = threadIdx.x % TPatch::Width;
  const int     top = threadIdx.x / TPatch::Width;
  const int     depth = Min(samples.job.output.size.z - corner.z, TPatch::Depth);
  if (corner.x + x >= samples.job.output.size.x)
  {
    return;
  }
#pragma unroll 1
  for (int part = 0; part < depth * TPatch::Layers; ++part)
  {
    const int    z = part / TPatch::Layers;
    const int    layer = part % TPatch::Layers;
    const int    first = corner.y + layer * TPatch::Height + top;
    const int    left = samples.job.output.size.y - first;
    const auto * word = results + (z * TPatch::Height + top) * TPatch::Width + x;
    T *          pixel = static_cast<T *>(samples.job.output.data) +
                (corner.x + x + first * samples.job.output.rowStride + (corner.z + z) * samples.job.output.sliceStride);
    const auto write = [&](int y) {
      *pixel = samples.code.Decode(static_cast<T>(word[y * TPatch::Width] >> 16 * layer));
      pixel += rowsAtOnce * samples.job.output.rowStride;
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
