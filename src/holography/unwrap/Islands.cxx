// SPDX-License-Identifier: Apache-2.0
#include "holography/unwrap/Islands.h"

#include "core/Maths.h"

#include <bitset>

namespace cudamicroscopy::holography
{
namespace
{
int
TrailingOnes(std::uint64_t word)
{
  return static_cast<int>(std::bitset<WordPixels>(word & ~(word + 1)).count());
}

int
End(const PixelRun & run)
{
  return run.x + run.length;
}
} // namespace

float
OffsetOf(const IslandSums<double> & sums)
{
  const double agreement = std::atan2(sums.sine, sums.cosine);
  const double level = agreement + (sums.changeCount > 0 ? sums.change / sums.changeCount : sums.rim / sums.rimCount);
  return static_cast<float>(agreement - 2 * Pi * std::rint(level / (2 * Pi)));
}

Islands::Islands(const View<const std::uint64_t> & words)
  : m_RowStarts{ 0 }
{
  for (int z = 0; z < words.size.z; ++z)
  {
    for (int y = 0; y < words.size.y; ++y)
    {
      const std::size_t row = m_RowStarts.size() - 1;
      for (int column = 0; column < words.size.x; ++column)
      {
        for (std::uint64_t word = words(column, y, z); word != 0;)
        {
          const int      start = TrailingOnes(~word);
          const PixelRun run{ column * WordPixels + start, y, z, TrailingOnes(word >> start) };
          const bool     continues = m_Runs.size() > m_RowStarts[row] && End(m_Runs.back()) == run.x;
          m_Parents.push_back(continues ? m_Parents.back() : m_Runs.size());
          m_Runs.push_back(run);
          word &= (word | (word - 1)) + 1; // clears the lowest run of ones
        }
      }
      m_RowStarts.push_back(m_Runs.size());
      if (y > 0)
      {
        JoinRows(row, row - 1);
      }
      if (z > 0)
      {
        JoinRows(row, row - words.size.y);
      }
    }
  }
  // Parents come first, so one pass points every run at its root.
  for (std::size_t & parent : m_Parents)
  {
    parent = m_Parents[parent];
  }
}

std::size_t
Islands::Root(std::size_t run)
{
  while (m_Parents[run] != run)
  {
    run = m_Parents[run] = m_Parents[m_Parents[run]];
  }
  return run;
}

void
Islands::Join(std::size_t a, std::size_t b)
{
  a = Root(a);
  b = Root(b);
  m_Parents[Max(a, b)] = Min(a, b);
}

void
Islands::JoinRows(std::size_t row, std::size_t other)
{
  for (std::size_t i = m_RowStarts[row], j = m_RowStarts[other];
       i < m_RowStarts[row + 1] && j < m_RowStarts[other + 1];)
  {
    if (m_Runs[i].x < End(m_Runs[j]) && m_Runs[j].x < End(m_Runs[i]))
    {
      Join(i, j);
    }
    ++(End(m_Runs[i]) < End(m_Runs[j]) ? i : j);
  }
}

std::vector<float>
Islands::Offsets(const std::vector<RunSums> & sums) const
{
  std::vector<std::size_t>        islandOf(m_Runs.size());
  std::vector<IslandSums<double>> totals;
  for (std::size_t i = 0; i < m_Runs.size(); ++i)
  {
    if (m_Parents[i] == i)
    {
      totals.emplace_back();
    }
    islandOf[i] = m_Parents[i] == i ? totals.size() - 1 : islandOf[m_Parents[i]];
    totals[islandOf[i]] = totals[islandOf[i]] + sums[i];
  }
  std::vector<float> offsets(m_Runs.size());
  for (std::size_t i = 0; i < m_Runs.size(); ++i)
  {
    offsets[i] = m_Parents[i] == i ? OffsetOf(totals[islandOf[i]]) : offsets[m_Parents[i]];
  }
  return offsets;
}
} // namespace cudamicroscopy::holography
