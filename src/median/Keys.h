// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "median/Job.h"

#include <limits>

/** Every method sees pixels as signed integers of their width, so that it needs no code for each pixel type. */
namespace cudamicroscopy::median
{
/** Maps a pixel's bits, one to one, to a signed integer that sorts as the pixel does, with every NaN on top. */
template <typename T>
class KeyCode
{
public:
  explicit KeyCode(PixelType type)
  {
    if (type == PixelType::Float || type == PixelType::Double)
    {
      // Negative floats run backwards. That leaves NaNs with a sign below -infinity; the shift wraps them to the top.
      m_Flip = std::numeric_limits<T>::max();
      m_Shift = static_cast<Bits>(type == PixelType::Float ? (1ULL << 23) - 1 : (1ULL << 52) - 1);
    }
    else if (type == PixelType::UInt8 || type == PixelType::UInt16 || type == PixelType::UInt32)
    {
      m_Shift = static_cast<Bits>(std::numeric_limits<T>::min());
    }
  }

  HOST_DEVICE T
  Encode(T bits) const
  {
    return static_cast<T>(static_cast<Bits>(Flip(bits)) - m_Shift);
  }

  HOST_DEVICE T
  Decode(T key) const
  {
    return Flip(static_cast<T>(static_cast<Bits>(key) + m_Shift));
  }

  /** A key for a radix sort. */
  HOST_DEVICE auto
  EncodeUnsigned(T bits) const
  {
    return static_cast<Bits>(Encode(bits) ^ std::numeric_limits<T>::min());
  }

private:
  using Bits = std::make_unsigned_t<T>;

  HOST_DEVICE T
  Flip(T bits) const
  {
    return sizeof(T) < sizeof(float) ? bits : static_cast<T>(bits ^ ((bits >> (8 * sizeof(T) - 1)) & m_Flip));
  }

  T    m_Flip = 0;
  Bits m_Shift = 0;
};

/** A job's pixels as integers, with the input continued beyond its edges. */
template <typename T>
struct Samples
{
  explicit Samples(const Job & job)
    : input{ static_cast<const T *>(job.input.data), job.input.size, job.input.rowStride, job.input.sliceStride }
    , output{ static_cast<T *>(job.output.data), job.output.size, job.output.rowStride, job.output.sliceStride }
    , corner(job.Corner())
    , code(job.input.type)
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
