// SPDX-License-Identifier: Apache-2.0
// Highway includes this once for each instruction set, which is what the guard allows.
#if defined(CUDA_MICROSCOPY_SLIDING_HISTOGRAM_H) == defined(HWY_TARGET_TOGGLE)
#  ifdef CUDA_MICROSCOPY_SLIDING_HISTOGRAM_H
#    undef CUDA_MICROSCOPY_SLIDING_HISTOGRAM_H
#  else
#    define CUDA_MICROSCOPY_SLIDING_HISTOGRAM_H
#  endif

#  include "core/View.h"

#  include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cudamicroscopy::median::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

/** The medians of 256 levels, in a time that does not grow with the window (Perreault and Hébert, 2007).
 *
 * Each column keeps a histogram of its part of the window, and the window's own follows by adding one column and taking
 * off another. They have 16 coarse bins, each with 16 fine ones that are brought up to date only when the median lies
 * there. All counts are cumulative, so a bin is found by counting those that do not pass the middle. */
class SlidingHistogram
{
public:
  /** A column's counts are bytes, and a window's 16 bits. */
  static constexpr int LongestSide = 255;

  /** Calls found(x, y, the median's level, how many of the window's samples at that level come before it) for each
   * window that lies within the levels. */
  template <typename TFound>
  HWY_INLINE void
  Run(const View<const std::uint8_t> levels, int width, int height, const TFound & found)
  {
    const auto columns = static_cast<int>(levels.size.x);
    m_Columns.assign((Bins + 1) * columns, {});
    Column * const coarse = m_Columns.data() + Bins * columns;
    const int      middle = width * height / 2;
    for (int y = 1 - height; y + height <= levels.size.y; ++y)
    {
      Count<1>(&levels(0, y + height - 1), columns);
      if (y < 0)
      {
        continue;
      }
      Sums window;
      Sums fine[Bins];
      int  fineAt[Bins];
      std::fill_n(fineAt, Bins, -width);
      window.Move(coarse, -width, 0, width);
      for (int x = 0; x + width <= columns; ++x)
      {
        if (x > 0)
        {
          window.Step(coarse[x - 1], coarse[x + width - 1]);
        }
        int       before = middle;
        const int bin = window.Find(before);
        fine[bin].Move(m_Columns.data() + bin * columns, fineAt[bin], x, width);
        fineAt[bin] = x;
        const int level = Bins * bin + fine[bin].Find(before);
        found(x, y, level, before);
      }
      Count<-1>(&levels(0, y), columns);
    }
  }

private:
  static constexpr int Bins = 16;

  struct alignas(Bins) Column
  {
    std::uint8_t counts[Bins];
  };

  /** The cumulative counts of a window. */
  class Sums
  {
  public:
    HWY_INLINE void
    Step(const Column & leaving, const Column & entering)
    {
      for (std::size_t i = 0; i < Bins; i += hn::Lanes(Tag()))
      {
        hn::Store(
          hn::Add(hn::Load(Tag(), Counts() + i), hn::Sub(Widen(entering, i), Widen(leaving, i))), Tag(), Counts() + i);
      }
    }

    /** From the window at one column to that at another, by steps or afresh, whichever is less work. */
    HWY_INLINE void
    Move(const Column * columns, int from, int to, int width)
    {
      if (2 * (to - from) < width)
      {
        for (int x = from; x < to; ++x)
        {
          Step(columns[x], columns[x + width]);
        }
        return;
      }
      m_Counts[Bins - 1] = 0;
      for (std::size_t i = 0; i < Bins; i += hn::Lanes(Tag()))
      {
        auto sum = hn::Zero(Tag());
        for (int x = to; x < to + width; ++x)
        {
          sum = hn::Add(sum, Widen(columns[x], i));
        }
        hn::Store(sum, Tag(), Counts() + i);
      }
    }

    /** The bin of the sample that has so many before it, which becomes how many of those are in that bin. */
    HWY_INLINE int
    Find(int & before)
    {
      std::size_t bin = Bins;
      for (std::size_t i = 0; i < Bins; i += hn::Lanes(Tag()))
      {
        bin -= hn::CountTrue(Tag(), hn::Gt(hn::Load(Tag(), Counts() + i), hn::Set(Tag(), before)));
      }
      before -= m_Counts[Bins - 1 + bin];
      return static_cast<int>(bin);
    }

  private:
    using Tag = hn::CappedTag<std::uint16_t, Bins>;

    HWY_INLINE static hn::Vec<Tag>
    Widen(const Column & column, std::size_t first)
    {
      return hn::PromoteTo(Tag(), hn::LoadU(hn::Rebind<std::uint8_t, Tag>(), column.counts + first));
    }

    std::uint16_t *
    Counts()
    {
      return m_Counts + Bins;
    }

    /** The second half, with a zero before it. */
    alignas(2 * Bins) std::uint16_t m_Counts[2 * Bins];
  };

  /** Adds a row to the columns, or takes it off. */
  template <int VSign>
  HWY_INLINE void
  Count(const std::uint8_t * row, int columns)
  {
    static constexpr std::uint8_t zerosThenOnes[2 * Bins] = { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
                                                              1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1 };
    Column * const                all = m_Columns.data();
    for (int x = 0; x < columns; ++x)
    {
      const unsigned level = row[x];
      Change<VSign>(all[Bins * columns + x], zerosThenOnes + Bins - level / Bins);
      Change<VSign>(all[level / Bins * columns + x], zerosThenOnes + Bins - level % Bins);
    }
  }

  template <int VSign>
  HWY_INLINE static void
  Change(Column & column, const std::uint8_t * change)
  {
    const hn::CappedTag<std::uint8_t, Bins> tag;
    for (std::size_t i = 0; i < Bins; i += hn::Lanes(tag))
    {
      const auto counts = hn::Load(tag, column.counts + i);
      const auto ones = hn::LoadU(tag, change + i);
      hn::Store(VSign > 0 ? hn::Add(counts, ones) : hn::Sub(counts, ones), tag, column.counts + i);
    }
  }

  /** The fine counts of all columns for each coarse bin, and then the coarse ones. */
  std::vector<Column> m_Columns;
};
} // namespace cudamicroscopy::median::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
