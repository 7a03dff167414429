// SPDX-License-Identifier: Apache-2.0
// The median of large flat boxes. Bytes are their own levels. Wider pixels are sorted once for each tile, and their
// ranks give the levels; the median is then picked from the few samples at its level, as in Weiss (2025).
//
// Highway compiles this file once for each instruction set.
#include "median/CostCpu.h"
#include "median/Methods.h"
#include "median/RadixSort.h"
#include "median/TilesCpu.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "median/HistogramsCpu.cxx"
// A histogram is one vector of AVX2.
#define HWY_DISABLED_TARGETS                                                                                           \
  (HWY_AVX10_2 | HWY_AVX3_SPR | HWY_AVX3_ZEN4 | HWY_AVX3_DL | HWY_AVX3 | HWY_SSSE3 | HWY_ALL_SVE | HWY_RVV)
#include <hwy/foreach_target.h>

#include "median/SlidingHistogram.h"

HWY_BEFORE_NAMESPACE();
namespace cudamicroscopy::median::HWY_NAMESPACE
{
/** The side of a tile of wide pixels with its halo, at most. Places in it take a byte for each axis. */
constexpr int RankedSide = 256;
constexpr int MostAtALevel = RankedSide * RankedSide / 256;

template <typename T>
class HistogramWorker
{
public:
  explicit HistogramWorker(const Progress & progress)
    : m_Progress(progress)
  {}

  void
  Filter(const Job & tile)
  {
    const Samples<T> samples(tile);
    const Extent     padded = tile.Padded(tile.output.size);
    const auto       width = static_cast<int>(tile.Window().x);
    const auto       height = static_cast<int>(tile.Window().y);
    m_Levels.resize(sizeof(T) == 1 ? padded.Count() : Square(RankedSide));
    const View<const std::uint8_t> levels{ m_Levels.data(), padded, sizeof(T) == 1 ? padded.x : RankedSide };
    const auto                     write = [output = samples.output, code = samples.code](int x, int y, T key) {
      const T bits = code.Decode(key);
      std::memcpy(&output(x, y), &bits, sizeof(T));
    };
    if constexpr (sizeof(T) == 1)
    {
      ReadLevels(samples, padded);
      m_Histogram.Run(
        levels, width, height, [&](int x, int y, int level, int) { write(x, y, static_cast<T>(level - 128)); });
    }
    else
    {
      const int levelBits = RankSamples(samples, padded);
      // A row's samples are picked after its levels are found, when no pixel waits for the one before.
      std::pair<int, int> found[RankedSide];
      const auto          last = static_cast<int>(tile.output.size.x) - 1;
      m_Histogram.Run(levels, width, height, [&](int column, int y, int level, int before) HWY_ATTR {
        found[column] = { level << levelBits, before };
        for (int x = 0; column == last && x <= last; ++x)
        {
          found[x].first = Pick(found[x].first, found[x].second, x, y, width, height);
        }
        for (int x = 0; column == last && x <= last; ++x)
        {
          write(x, y, m_Keys[m_Places[found[x].first]]);
        }
      });
    }
  }

private:
  using Tag = hn::ScalableTag<std::uint8_t>;

  void
  ReadLevels(const Samples<T> & samples, Extent padded)
  {
    for (int y = 0; y < padded.y; ++y)
    {
      samples.ReadRow(padded.x, y, 0, reinterpret_cast<T *>(&m_Levels[y * padded.x]));
    }
    std::transform(m_Levels.begin(), m_Levels.end(), m_Levels.begin(), [code = samples.code](std::uint8_t bits) {
      return Unsigned(code.Encode(static_cast<T>(bits)));
    });
  }

  /** Fills the keys, the levels and the places in order. Each level gets 2^result samples. */
  int
  RankSamples(const Samples<T> & samples, Extent padded)
  {
    m_Keys.resize(Square(RankedSide));
    for (int y = 0; y < padded.y; ++y)
    {
      T * const row = &m_Keys[y * RankedSide];
      samples.ReadRow(padded.x, y, 0, row);
      std::transform(row, row + padded.x, row, [code = samples.code](T bits) { return code.Encode(bits); });
    }
    int levelBits = 0;
    while (256 << levelBits < padded.Count())
    {
      ++levelBits;
    }
    m_Places.resize(padded.Count() + MostAtALevel);
    Sort(padded, [levelBits, levels = m_Levels.data(), places = m_Places.data()](unsigned rank, unsigned place) {
      levels[place] = static_cast<std::uint8_t>(rank >> levelBits);
      places[rank] = static_cast<std::uint16_t>(place);
    });
    m_Columns.resize(m_Places.size());
    m_Rows.resize(m_Places.size());
    std::transform(
      m_Places.begin(), m_Places.end(), m_Columns.begin(), [](unsigned place) { return place % RankedSide; });
    std::transform(m_Places.begin(), m_Places.end(), m_Rows.begin(), [](unsigned place) { return place / RankedSide; });
    return levelBits;
  }

  /** Calls assign(rank, place) for each key. */
  template <typename TAssign>
  void
  Sort(Extent padded, const TAssign assign)
  {
    const auto eachKey = [padded, keys = m_Keys.data()](const auto & body) {
      for (unsigned y = 0; y < padded.y; ++y)
      {
        for (unsigned place = y * RankedSide; place < y * RankedSide + padded.x; ++place)
        {
          body(keys[place], place);
        }
      }
    };
    if constexpr (sizeof(T) == 2)
    {
      // A count for each value takes one pass where a radix sort takes two. One that overflows is followed by no other.
      m_Counts.assign(1 << 16, 0);
      std::uint16_t * const next = m_Counts.data();
      eachKey([next](T key, unsigned) { ++next[Unsigned(key)]; });
      std::exclusive_scan(m_Counts.begin(), m_Counts.end(), m_Counts.begin(), std::uint16_t{ 0 });
      eachKey([next, assign](T key, unsigned place) { assign(next[Unsigned(key)]++, place); });
    }
    else
    {
      m_Entries.resize(padded.Count());
      Entry<T> * entry = m_Entries.data();
      eachKey([&](T key, unsigned place) { *entry++ = { key, place }; });
      RadixSort(m_Entries, m_Spare, m_Progress);
      const Entry<T> * const sorted = m_Entries.data();
      for (unsigned rank = 0; rank < padded.Count(); ++rank)
      {
        assign(rank, sorted[rank].place);
      }
    }
  }

  /** The rank of the window's sample that has so many others of the window before it, from this rank on. */
  HWY_INLINE int
  Pick(int rank, int before, int x, int y, int width, int height) const
  {
    const Tag  tag;
    const auto left = hn::Set(tag, x);
    const auto top = hn::Set(tag, y);
    const auto lastColumn = hn::Set(tag, width - 1);
    const auto lastRow = hn::Set(tag, height - 1);
    // All of a level is looked at, since the end of a search would be mispredicted.
    constexpr int words = MostAtALevel / 64;
    std::uint64_t inside[words] = {};
    int           earlier[words + 1] = {};
    int           word = 0;
    for (int i = 0; i < words; ++i)
    {
      for (int bit = 0; bit < 64; bit += HWY_LANES(std::uint8_t))
      {
        // Places before the corner wrap around to beyond the window.
        const int  first = rank + 64 * i + bit;
        const auto beyond = hn::Or(hn::SaturatedSub(hn::Sub(hn::LoadU(tag, &m_Columns[first]), left), lastColumn),
                                   hn::SaturatedSub(hn::Sub(hn::LoadU(tag, &m_Rows[first]), top), lastRow));
        inside[i] |= hn::BitsFromMask(tag, hn::Eq(beyond, hn::Zero(tag))) << bit;
      }
      earlier[i + 1] = earlier[i] + static_cast<int>(hwy::PopCount(inside[i]));
      word += earlier[i + 1] <= before ? 1 : 0;
    }
    before -= earlier[word];
    // Few are inside, so the earlier ones are cleared one by one, and the first few of those without a branch.
    constexpr int usually = 5;
    std::uint64_t rest = inside[word];
    for (int i = 0; i < usually; ++i)
    {
      rest &= rest + (std::int64_t{ i - before } >> 63);
    }
    for (; before > usually; --before)
    {
      rest &= rest - 1;
    }
    return rank + 64 * word + static_cast<int>(hwy::Num0BitsBelowLS1Bit_Nonzero64(rest));
  }

  const Progress &           m_Progress;
  SlidingHistogram           m_Histogram;
  std::vector<std::uint8_t>  m_Levels;
  std::vector<T>             m_Keys;
  std::vector<std::uint16_t> m_Counts;
  std::vector<Entry<T>>      m_Entries;
  std::vector<Entry<T>>      m_Spare;
  /** Of the samples in order. */
  std::vector<std::uint16_t> m_Places;
  std::vector<std::uint8_t>  m_Columns;
  std::vector<std::uint8_t>  m_Rows;
};

void
RunHistograms(cpu::Executor & executor, const Job & job, Extent tile, const Progress & progress)
{
  VisitSamples(job, [&](const auto & samples) {
    FilterTiles(
      executor.Threads(), job, tile, progress, [&] { return HistogramWorker<decltype(samples(0, 0, 0))>(progress); });
  });
}
} // namespace cudamicroscopy::median::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cudamicroscopy::median
{
namespace
{
HWY_EXPORT(RunHistograms);

/** As even as the output allows. */
Extent
TileFor(const Job & job)
{
  const auto along = [&](Index length, Index radius) {
    const Index most =
      SizeOf(job.input.type) == 1 ? Max<Index>(512, 8 * radius) : HWY_NAMESPACE::RankedSide - 2 * radius;
    return DivideRoundingUp(length, DivideRoundingUp(length, most));
  };
  return { along(job.output.size.x, job.radius.x), along(job.output.size.y, job.radius.y) };
}
} // namespace

double
HistogramSeconds(const Job & job)
{
  const Extent window = job.Window();
  if (job.shape != Shape::Box || window.z > 1 ||
      Max(window.x, window.y) > HWY_NAMESPACE::SlidingHistogram::LongestSide || job.output.size.Count() == 0)
  {
    return HUGE_VAL;
  }
  const Extent tile = TileFor(job);
  const auto   bytes = static_cast<double>(SizeOf(job.input.type));
  const double perSample = bytes == 1 ? 2e-9 : 6e-9 * (bytes - 1);
  const double perPixel = bytes == 1 ? 5e-9 : 10e-9;
  return (perPixel + perSample * Ratio(job.Padded(tile).Count(), tile.Count())) *
         static_cast<double>(job.output.size.Count());
}

void
FilterByHistograms(cpu::Executor & executor, const Job & job, const Progress & progress)
{
  HWY_DYNAMIC_DISPATCH(RunHistograms)(executor, job, TileFor(job), progress);
}
} // namespace cudamicroscopy::median
#endif
