// SPDX-License-Identifier: Apache-2.0
#include "core/Pieces.h"
#include "cuda/Dispatch.h"
#include "support/Backends.h"

#include <numeric>

namespace cudamicroscopy::test
{
using Pieces = BackendTest;
ON_BOTH_BACKENDS(Pieces);

TEST_P(Pieces, FillTheOutputAndBringTheirHalo)
{
  const Extent     size{ 70, 50, 9 };
  const Offset     halo{ 3, 2, 1 };
  std::vector<int> input(size.Count());
  std::iota(input.begin(), input.end(), 0);
  std::vector<int> output(input.size(), -1);
  Context          context = MakeContext();
  int              count = 0;
  Dispatch(context, {}, {}, [&](Executor & executor) {
    const auto copy = [&](const Neighborhood & piece, const Progress &) {
      ++count;
      const Extent part = piece.output.size;
      const auto   centre = piece.input.As<int>().Crop(piece.start, part);
      const Index  first = executor.ToVector(centre).front();
      const Offset at{ first % size.x, first / size.x % size.y, first / (size.x * size.y) };
      EXPECT_LE(part.Count(), 500);
      EXPECT_EQ(piece.input.size.x, Min(at.x + part.x + halo.x, size.x) - Max<Index>(at.x - halo.x, 0));
      EXPECT_EQ(piece.input.size.y, Min(at.y + part.y + halo.y, size.y) - Max<Index>(at.y - halo.y, 0));
      EXPECT_EQ(piece.input.size.z, Min(at.z + part.z + halo.z, size.z) - Max<Index>(at.z - halo.z, 0));
      executor.Copy(centre, piece.output.As<int>());
    };
    RunInPieces(
      executor, { DenseView(input.data(), size), DenseView(output.data(), size) }, { halo, {}, 500 }, {}, copy);
  });
  EXPECT_EQ(output, input);
  EXPECT_LT(count, 2 * size.Count() / 500 + 10);
}

TEST_P(Pieces, AreRefusedIfEvenTheSmallestCannotFit)
{
  std::vector<int> pixels(1000);
  Context          context = MakeContext();
  Dispatch(context, {}, {}, [&](Executor & executor) {
    const PieceLimits limits{ {}, [](Extent) { return Index{ 1 } << 60; } };
    EXPECT_ERROR(RunInPieces(executor, { ViewOf(pixels), ViewOf(pixels) }, limits, {}, {}), "The smallest piece");
  });
}
} // namespace cudamicroscopy::test
