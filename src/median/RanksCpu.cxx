// SPDX-License-Identifier: Apache-2.0
// Sorts a tile's samples once, then slides the window through their ranks, which are small and distinct (Weiss 2025).
#include "cpu/Loops.h"
#include "median/CostCpu.h"
#include "median/Keys.h"
#include "median/Methods.h"
#include "median/RadixSort.h"
#include "median/Slider.h"
#include "median/TilesCpu.h"

#include <cstring>

namespace cudamicroscopy::median
{
namespace
{
template <typename T>
class Worker
{
public:
  explicit Worker(const Progress & progress)
    : m_Progress(progress)
  {}
  void
  Filter(const Job & tile)
  {
    const Samples<T> samples(tile);
    m_Slider.Reset(tile);
    Read(samples);
    RadixSort(m_Entries, m_Spare, m_Progress);
    m_Progress.Report(0);
    for (std::size_t rank = 0; rank < m_Entries.size(); ++rank)
    {
      m_Slider.ranks[m_Entries[rank].place] = static_cast<std::uint32_t>(rank);
    }
    unsigned done = 0;
    cpu::Vectorized([&] {
      m_Slider.Walk([&](const Triple & at, std::uint32_t rank) {
        const T bits = samples.code.Decode(m_Entries[rank].key);
        std::memcpy(&samples.output(at[0], at[1], at[2]), &bits, sizeof(T));
        // A tile of the largest windows takes too long to wait for when the job is stopped.
        if (++done % 1024 == 0)
        {
          m_Progress.Report(0);
        }
      });
    });
  }

private:
  void
  Read(const Samples<T> & samples)
  {
    const Triple begin = m_Slider.begin;
    const Triple end = m_Slider.end;
    const Triple strides = m_Slider.strides;
    m_Entries.resize(m_Slider.ranks.size());
    Entry<T> * entry = m_Entries.data();
    for (int z = begin[2]; z < end[2]; ++z)
    {
      for (int y = begin[1]; y < end[1]; ++y)
      {
        const T * const row = samples.Row(y, z);
        std::uint32_t   place = (z - begin[2]) * strides[2] + (y - begin[1]) * strides[1];
        for (int x = begin[0]; x < end[0]; ++x, place += strides[0])
        {
          T bits = 0;
          if (const int column = samples.Column(x); row != nullptr && column >= 0)
          {
            std::memcpy(&bits, row + column, sizeof(T));
          }
          *entry++ = { samples.code.Encode(bits), place };
        }
      }
    }
  }

  const Progress &      m_Progress;
  Slider                m_Slider;
  std::vector<Entry<T>> m_Entries;
  std::vector<Entry<T>> m_Spare;
};
} // namespace

double
RankSeconds(const Job & job)
{
  const double sorting = 6e-9 * static_cast<double>(job.Padded(job.output.size).Count() * SizeOf(job.input.type));
  return sorting + (2e-8 + 2e-9 * CrossSection(job.Window())) * static_cast<double>(job.output.size.Count());
}

void
FilterByRanks(cpu::Executor & executor, const Job & job, const Progress & progress)
{
  constexpr double searchCost = 4e-5;
  const Extent     tile = ChooseRankTile(job, job.output.size, 1, searchCost);
  // Each thread holds a tile's samples, which for the largest windows take a gigabyte.
  constexpr Index mostSamplesAtOnce = Index{ 1 } << 27;
  const auto      threads =
    static_cast<unsigned>(Clamp<Index>(mostSamplesAtOnce / job.Padded(tile).Count(), 1, executor.Threads()));
  VisitSamples(job, [&](const auto & samples) {
    FilterTiles(threads, job, tile, progress, [&] { return Worker<decltype(samples(0, 0, 0))>(progress); });
  });
}
} // namespace cudamicroscopy::median
