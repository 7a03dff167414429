// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/View.h"

/** The connected parts of a mask. Nothing ties their phases together, so each gets a constant of its own. */
namespace cudamicroscopy::holography
{
/** The pixels in one word of a mask, and so the most in a run. */
constexpr int WordPixels = 64;

/** Adjacent valid pixels in a row. */
struct PixelRun
{
  int x;
  int y;
  int z;
  int length;
};

/** Sums over some pixels of an island. */
template <typename T>
struct IslandSums
{
  T cosine; // of the wrapped phase less the solution
  T sine;
  T rim; // of the solution, where the island ends
  T rimCount;
  T change; // of the solution less the previous frame
  T changeCount;

  template <typename U>
  HOST_DEVICE IslandSums
  operator+(const IslandSums<U> & other) const
  {
    return { cosine + other.cosine,     sine + other.sine,     rim + other.rim,
             rimCount + other.rimCount, change + other.change, changeCount + other.changeCount };
  }
};
using RunSums = IslandSums<float>;

/** What makes an island's solution agree with the wrapped phase, and puts it within pi of the previous frame on
 * average, or else its rim within pi of zero. */
float
OffsetOf(const IslandSums<double> & sums);

class Islands
{
public:
  /** Bit i of a word is the validity of the ith of its pixels. */
  explicit Islands(const View<const std::uint64_t> & words);

  const std::vector<PixelRun> &
  Runs() const
  {
    return m_Runs;
  }

  /** OffsetOf each run's island. */
  std::vector<float>
  Offsets(const std::vector<RunSums> & sums) const;

private:
  std::size_t
  Root(std::size_t run);
  void
  Join(std::size_t a, std::size_t b);
  /** Joins the runs of two rows that lie side by side. */
  void
  JoinRows(std::size_t row, std::size_t other);

  std::vector<PixelRun>    m_Runs;
  std::vector<std::size_t> m_Parents;   // never later than the run itself
  std::vector<std::size_t> m_RowStarts; // the first run of each row, counted through all slices
};
} // namespace cudamicroscopy::holography
