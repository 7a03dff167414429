// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "median/Job.h"
#include "median/KeyCode.h"

#include <algorithm>
#include <cstring>
#include <limits>

/** Every method sees pixels as signed integers of their width, so that it needs no code for each pixel type. */
namespace cudamicroscopy::median
{
template <typename T>
KeyCode<T>
KeyCodeOf(PixelType type)
{
  if (type == PixelType::Float || type == PixelType::Double)
  {
    // Negative floats run backwards. That leaves NaNs with a sign below -infinity; the shift wraps them to the top.
    return { std::numeric_limits<T>::max(),
             static_cast<T>(type == PixelType::Float ? (1LL << 23) - 1 : (1LL << 52) - 1) };
  }
  const bool isUnsigned = type == PixelType::UInt8 || type == PixelType::UInt16 || type == PixelType::UInt32;
  return { 0, isUnsigned ? std::numeric_limits<T>::min() : T{ 0 } };
}

/** A key as a radix sort takes it. */
template <typename T>
HOST_DEVICE auto
Unsigned(T key)
{
  return static_cast<std::make_unsigned_t<T>>(key ^ std::numeric_limits<T>::min());
}

/** A job's pixels as integers, with the input continued beyond its edges. */
template <typename T>
struct Samples
{
  explicit Samples(const Job & job)
    : input{ static_cast<const T *>(job.input.data), job.input.size, job.input.rowStride, job.input.sliceStride }
    , output{ static_cast<T *>(job.output.data), job.output.size, job.output.rowStride, job.output.sliceStride }
    , corner(job.Corner())
    , code(KeyCodeOf<T>(job.input.type))
    , border(job.border)
  {}

  /** The input's coordinate nearest to one that counts from the corner, or -1 if only zero or nothing is there. */
  HOST_DEVICE int
  Locate(int position, Index first, Index length) const
  {
    const int wanted = position + static_cast<int>(first);
    const int nearest = Clamp(wanted, 0, static_cast<int>(length) - 1);
    return nearest == wanted || border == Border::Extend ? nearest : -1;
  }

  HOST_DEVICE int
  Column(int x) const
  {
    return Locate(x, corner.x, input.size.x);
  }

  /** Null if only zeros or nothing is there. */
  HOST_DEVICE const T *
  Row(int y, int z) const
  {
    const int row = Locate(y, corner.y, input.size.y);
    const int slice = Locate(z, corner.z, input.size.z);
    return row < 0 || slice < 0 ? nullptr : &input(0, row, slice);
  }

  /** The bits of a sample, counted from the corner. */
  HOST_DEVICE T
  operator()(int x, int y, int z) const
  {
    const int       column = Column(x);
    const T * const row = Row(y, z);
    return column < 0 || row == nullptr ? 0 : row[column];
  }

  /** The bits of a padded row, on the host. They are moved by memcpy, since pixels are not objects of type T. */
  void
  ReadRow(Index length, int y, int z, T * bits) const
  {
    const T * const row = Row(y, z);
    if (row == nullptr)
    {
      std::fill_n(bits, length, 0);
      return;
    }
    const Index begin = Max<Index>(-corner.x, 0);
    const Index end = Min<Index>(input.size.x - corner.x, length);
    std::memcpy(bits + begin, row + corner.x + begin, (end - begin) * sizeof(T));
    const bool extend = border == Border::Extend;
    std::fill(bits, bits + begin, extend ? bits[begin] : 0);
    std::fill(bits + end, bits + length, extend ? bits[end - 1] : 0);
  }

  View<const T> input;
  View<T>       output;
  Offset        corner;
  KeyCode<T>    code;
  Border        border;
};

/** Calls the visitor with the job's Samples. */
template <typename TVisitor>
void
VisitSamples(const Job & job, const TVisitor & visitor)
{
  switch (SizeOf(job.input.type))
  {
    case 1:
      return visitor(Samples<std::int8_t>(job));
    case 2:
      return visitor(Samples<std::int16_t>(job));
    case 4:
      return visitor(Samples<std::int32_t>(job));
    default:
      return visitor(Samples<std::int64_t>(job));
  }
}
} // namespace cudamicroscopy::median
