// SPDX-License-Identifier: Apache-2.0
// Highway compiles this file once for each instruction set.
#include "median/Keys.h"
#include "median/Methods.h"
#include "median/NetworkList.h"
#include "median/TilesCpu.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "median/DirectCpu.cxx"
// These bring nothing to min and max, or have vectors whose width is unknown until run time.
#define HWY_DISABLED_TARGETS                                                                                           \
  (HWY_AVX10_2 | HWY_AVX3_SPR | HWY_AVX3_ZEN4 | HWY_AVX3_DL | HWY_SSSE3 | HWY_ALL_SVE | HWY_RVV)
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cudamicroscopy::median::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

#undef NETWORK_FUNCTION
#define NETWORK_FUNCTION HWY_INLINE
#include "CpuNetworks.inc"

/** A network on some rows of keys, with its lanes along x. Keys of up to 16 bits are compared as unsigned numbers,
 * which the pixels of cameras then are already. */
template <typename TNetwork, typename T>
struct RowFilter
{
  using Lane = std::conditional_t<sizeof(T) <= 2, std::make_unsigned_t<T>, T>;
  using Tag = hn::ScalableTag<Lane>;
  using Vector = hn::Vec<Tag>;
  static constexpr Index Lanes = HWY_LANES(T);
  /** The rows that are filtered together. Where that takes two tiles, the compiler shares the rows that both sort. */
  static constexpr int Height = 4;
  static constexpr int Rows = TNetwork::Window.y + Height - 1;
  /** Memory limits the smallest network on wide pixels, so it spares the pass that turns rows into keys. */
  static constexpr bool EncodesOnLoad = TNetwork::Window.x == 3 && sizeof(T) >= sizeof(float);

  explicit RowFilter(KeyCode<T> code)
    : flip(static_cast<Lane>(code.flip))
    , shift(static_cast<Lane>(sizeof(T) <= 2 ? code.shift ^ std::numeric_limits<T>::min() : code.shift))
  {}

  /** In place, and on to the end of a vector. */
  HWY_INLINE void
  Encode(T * bits, Index count) const
  {
    Lane * const lanes = reinterpret_cast<Lane *>(bits);
    for (Index x = 0; !EncodesOnLoad && x < count; x += Lanes)
    {
      hn::StoreU(KeysOf(hn::LoadU(Tag(), lanes + x)), Tag(), lanes + x);
    }
  }

  /** Writes the pixels from begin to end. It reads on to the end of a vector. */
  HWY_NOINLINE void
  Run(std::array<const T *, Rows> keys, std::array<T *, Height> results, Index begin, Index end) const
  {
    const RowFilter own = *this; // which no store can change
    for (Index left = begin; left < end; left += Lanes)
    {
      Vector medians[Height];
      TNetwork::Run(Order{}, Input{ own, keys.data(), left }, Output{ medians });
      if constexpr (TNetwork::Tile.y < Height)
      {
        static_assert(2 * TNetwork::Tile.y == Height);
        TNetwork::Run(Order{}, Input{ own, keys.data() + Height / 2, left }, Output{ medians + Height / 2 });
      }
      const bool isWhole = left + Lanes <= end;
      T          last[Height][Lanes];
      for (int y = 0; y < Height; ++y)
      {
        hn::StoreU(own.Flip(hn::Add(medians[y], hn::Set(Tag(), own.shift))),
                   Tag(),
                   reinterpret_cast<Lane *>(isWhole ? results[y] + left : last[y]));
      }
      for (int y = 0; !isWhole && y < Height; ++y)
      {
        std::memcpy(results[y] + left, last[y], (end - left) * sizeof(T));
      }
    }
  }

  /** As in KeyCode. */
  Lane flip;
  Lane shift;

private:
  struct Order
  {
    HWY_INLINE Vector
    Low(Vector a, Vector b) const
    {
      return hn::Min(a, b);
    }

    HWY_INLINE Vector
    High(Vector a, Vector b) const
    {
      return hn::Max(a, b);
    }

    HWY_INLINE Vector
    Other(Vector a, Vector b, Vector /*low*/) const
    {
      return hn::Max(a, b);
    }
  };

  struct Input
  {
    HWY_INLINE Vector
    operator()(int x, int y, int /*z*/) const
    {
      Vector loaded = hn::LoadU(Tag(), reinterpret_cast<const Lane *>(rows[y]) + left + x);
#if HWY_COMPILER_GCC_ACTUAL && HWY_TARGET <= HWY_SSE2
      asm("" : "+v"(loaded.raw)); // GCC 12 would pass each load through the stack
#endif
      return EncodesOnLoad ? filter.KeysOf(loaded) : loaded;
    }

    const RowFilter & filter;
    const T * const * rows;
    Index             left;
  };

  struct Output
  {
    HWY_INLINE void
    Set(int /*x*/, int y, int /*z*/, Vector keys) const
    {
      medians[y] = keys;
    }

    Vector * medians;
  };

  HWY_INLINE Vector
  KeysOf(Vector bits) const
  {
    return hn::Sub(Flip(bits), hn::Set(Tag(), shift));
  }

  HWY_INLINE Vector
  Flip(Vector bits) const
  {
    if constexpr (sizeof(T) >= sizeof(float))
    {
      return hn::Xor(bits, hn::And(hn::BroadcastSignBit(bits), hn::Set(Tag(), flip)));
    }
    return bits;
  }
};

/** One thread's memory: a ring with the keys of the few rows that are being read, and a row for unwanted results. */
template <typename TNetwork, typename T>
class DirectWorker
{
public:
  explicit DirectWorker(Index width)
    : m_Pitch(DivideRoundingUp<Index>(width + TNetwork::Window.x, Lanes) * Lanes + 3 * Lanes)
    , m_Keys(m_Pitch * (Rows + 1))
  {}

  void
  Filter(const Job & band)
  {
    const Samples<T> samples(band);
    const Filtering  filter(samples.code);
    const Extent     size = band.output.size;
    // Pixels that need no pass to become keys are read where they lie, but for a vector or two at each end.
    const bool inPlace = (Filtering::EncodesOnLoad || (filter.flip == 0 && filter.shift == 0)) &&
                         band.border == Border::Extend && size.x > 3 * Lanes;
    const Index begin = inPlace ? Lanes : size.x;
    const Index end = inPlace ? (size.x / Lanes - 1) * Lanes : size.x;
    for (int top = 0, read = 0; top < size.y; top += Height)
    {
      for (; read < top + Rows; ++read)
      {
        ReadKeys(samples, filter, read, 0, begin);
        ReadKeys(samples, filter, read, end, size.x);
      }
      std::array<const T *, Rows> keys;
      std::array<const T *, Rows> pixels;
      std::array<T *, Height>     results;
      for (int y = 0; y < Rows; ++y)
      {
        keys[y] = KeysOf(top + y);
        pixels[y] = inPlace ? samples.Row(top + y, 0) + samples.corner.x : nullptr;
      }
      for (int y = 0; y < Height; ++y)
      {
        results[y] = top + y < size.y ? &samples.output(0, top + y) : &m_Keys[Rows * m_Pitch];
      }
      filter.Run(keys, results, 0, begin);
      filter.Run(pixels, results, begin, end);
      filter.Run(keys, results, end, size.x);
    }
  }

private:
  using Filtering = RowFilter<TNetwork, T>;
  static constexpr Index Lanes = Filtering::Lanes;
  static constexpr int   Height = Filtering::Height;
  static constexpr int   Rows = Filtering::Rows;

  T *
  KeysOf(int y)
  {
    return &m_Keys[y % Rows * m_Pitch];
  }

  /** For the pixels from begin to end. */
  HWY_INLINE void
  ReadKeys(Samples<T> samples, const Filtering filter, int y, Index begin, Index end)
  {
    if (begin < end)
    {
      const Index count = end - begin + TNetwork::Window.x - 1;
      samples.corner.x += begin;
      samples.ReadRow(count, y, 0, KeysOf(y) + begin);
      filter.Encode(KeysOf(y) + begin, count);
    }
  }

  Index          m_Pitch;
  std::vector<T> m_Keys;
};

bool
RunDirect(cpu::Executor & executor, const Job & job, const Progress & progress)
{
  return job.shape == Shape::Box && DirectNetworks::Any([&](auto network) {
           using Network = decltype(network);
           if (!(job.Window() == Extent{ Network::Window.x, Network::Window.y, Network::Window.z }))
           {
             return false;
           }
           // Rows are as long as the cache allows, so that memory is read in order.
           const Index  columns = DivideRoundingUp<Index>(job.output.size.x * SizeOf(job.input.type), 16384);
           const Extent band{ DivideRoundingUp(job.output.size.x, columns), 128 };
           VisitSamples(job, [&](const auto & samples) {
             FilterTiles(executor.Threads(), job, band, progress, [&] {
               return DirectWorker<Network, decltype(samples(0, 0, 0))>(band.x);
             });
           });
           return true;
         });
}
} // namespace cudamicroscopy::median::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cudamicroscopy::median
{
HWY_EXPORT(RunDirect);

bool
FilterByDirectNetwork(cpu::Executor & executor, const Job & job, const Progress & progress)
{
  return HWY_DYNAMIC_DISPATCH(RunDirect)(executor, job, progress);
}
} // namespace cudamicroscopy::median
#endif
