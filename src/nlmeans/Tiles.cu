// SPDX-License-Identifier: Apache-2.0
#include "nlmeans/TileKernel.cuh"

namespace cudamicroscopy::nlmeans
{
bool
SearchInTiles(cuda::Executor & executor, const Search & search)
{
  // Fastest first. Each has as many rows and as large a group as 255 registers allow.
  return TryInTurn<TileShape<BoxSums<2>, 32, 6, 3, 21>,
                   TileShape<BoxSums<3>, 32, 6, 3, 21>,
                   TileShape<WeightedSums<1, 0>, 32, 6, 3, 21>,
                   TileShape<WeightedSums<3, 0>, 32, 6, 2, 22>,
                   TileShape<WeightedSums<1, 1, true>, 8, 4, 4, 12>,
                   TileShape<WeightedSums<1, 1>, 8, 4, 2, 12>,
                   TileShape<BoxSums<2, 1>, 8, 4, 3, 15>,
                   TileShape<WeightedSums<5, 0>, 32, 6, 1, 21>,
                   TileShape<WeightedSums<7, 0>, 32, 4, 1, 21>,
                   TileShape<WeightedSums<2, 2>, 8, 2, 2, 12>>(executor, search);
}
} // namespace cudamicroscopy::nlmeans
