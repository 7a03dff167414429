// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "holography/unwrap/Grids.hxx"
#include "holography/unwrap/Islands.h"

/** Integration leaves the constant of each island open. This chooses it, and gives each pixel its whole turns. */
namespace cudamicroscopy::holography::integration
{
template <typename TExecutor>
Islands
FindIslands(TExecutor & executor, View<float> valid)
{
  const auto packed = executor.template Allocate<std::uint64_t>(
    { DivideRoundingUp<Index>(valid.size.x, WordPixels), valid.size.y, valid.size.z });
  const View<std::uint64_t> words = packed;
  ForEach(executor, words.size, [=] HOST_DEVICE(Index column, Index y, Index z) {
    std::uint64_t word = 0;
    for (Index bit = 0; bit < Min<Index>(WordPixels, valid.size.x - column * WordPixels); ++bit)
    {
      word |= std::uint64_t{ valid(column * WordPixels + bit, y, z) != 0 } << bit;
    }
    words(column, y, z) = word;
  });
  const auto onHost = executor.ToVector(words);
  return Islands(DenseView(onHost.data(), words.size));
}

/** The frame before, in a unit of its own; empty if there is none. */
template <typename T>
struct PreviousFrame
{
  View<const T> values;
  float         radiansPerUnit;
};

/** The ends and the middle of a run are sample enough. */
template <typename T>
HOST_DEVICE RunSums
SumsOf(const PixelRun & run, const PreviousFrame<T> & previous, const Grids & g)
{
  RunSums     sums{};
  const Index y = run.y;
  const Index z = run.z;
  for (int half = 0; half <= 2; ++half)
  {
    const Index        x = run.x + (run.length - 1) * half / 2;
    const float        value = g.solution(x, y, z);
    const ComplexFloat rest = Phasor((g.wrapped(x, y, z) - value) * float(0.5 / Pi));
    const float onRim = 1 - g.valid(x - 1, y, z) * g.valid(x + 1, y, z) * g.valid(x, y - 1, z) * g.valid(x, y + 1, z) *
                              g.valid(x, y, z - g.depth) * g.valid(x, y, z + g.depth);
    const bool follows = previous.values.data != nullptr && IsFinite(previous.values(x, y));
    sums = sums + RunSums{ rest.re,
                           rest.im,
                           onRim * value,
                           onRim,
                           follows ? value - float(previous.values(x, y)) * previous.radiansPerUnit : 0,
                           follows ? 1.0F : 0 };
  }
  return sums;
}

/** Adds each island's constant to the solution. */
template <typename TExecutor, typename T>
void
AnchorIslands(TExecutor & executor, PreviousFrame<T> previous, Grids g)
{
  const Islands              islands = FindIslands(executor, g.valid);
  const auto                 runArray = executor.Fetch(ViewOf(islands.Runs()));
  const auto                 sumArray = executor.template Allocate<RunSums>(runArray.size);
  const View<const PixelRun> runs = runArray;
  const View<RunSums>        sums = sumArray;
  ForEach(executor, runs.size, [=] HOST_DEVICE(Index i, Index, Index) { sums(i) = SumsOf(runs(i), previous, g); });
  const std::vector<float> found = islands.Offsets(executor.ToVector(sums));
  const auto               offsetArray = executor.Fetch(ViewOf(found));
  const View<const float>  offsets = offsetArray;
  ForEach(executor, { WordPixels, runs.size.x }, [=] HOST_DEVICE(Index x, Index i, Index) {
    if (x < runs(i).length)
    {
      g.solution(runs(i).x + x, runs(i).y, runs(i).z) += offsets(i);
    }
  });
}

/** The constant where every pixel is valid, for which the host need see no run. */
template <typename TExecutor, typename T>
float
OffsetOfWhole(TExecutor & executor, PreviousFrame<T> previous, Grids g)
{
  const Extent size = g.valid.size;
  const Extent runs{ DivideRoundingUp<Index>(size.x, WordPixels), size.y, size.z };
  const auto   slices =
    SliceTotals(executor, runs, IslandSums<double>{}, Sum{}, [=] HOST_DEVICE(Index i, Index y, Index z) {
      const int x = int(i) * WordPixels;
      return IslandSums<double>{} + SumsOf({ x, int(y), int(z), Min(WordPixels, int(size.x) - x) }, previous, g);
    });
  return OffsetOf(std::accumulate(slices.begin(), slices.end(), IslandSums<double>{}));
}

/** Adds to each phase the whole turns that bring it nearest to the anchored solution. */
template <typename TExecutor, typename T>
void
AddTurns(TExecutor & executor, PreviousFrame<T> previous, Grids g, bool allValid, View<T> phase)
{
  if (!allValid)
  {
    AnchorIslands(executor, previous, g);
  }
  const float offset = allValid ? OffsetOfWhole(executor, previous, g) : 0;
  ForEach(executor, phase.size, [=] HOST_DEVICE(Index x, Index y, Index z) {
    phase(x, y, z) += T(2 * Pi) * std::rint((g.solution(x, y, z) + offset - phase(x, y, z)) * T(0.5 / Pi));
  });
}
} // namespace cudamicroscopy::holography::integration
