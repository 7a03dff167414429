// SPDX-License-Identifier: Apache-2.0
// Sorts each tile's samples once. A pixel's median is then the sample at which half of its window has gone by in that
// order.
#include "cuda/Launch.cuh"
#include "median/DiscSearch.cuh"
#include "median/SortCuda.h"

namespace cudamicroscopy::median
{
namespace
{
using namespace ranks;

/** A thread owns an entry. It puts in the next 32 bits of the key, and with the first of them, the place. */
template <typename T>
__global__ void
__launch_bounds__(BlockThreads)
  FillKernel(Samples<T> samples, Batch batch, std::uint64_t * entries, unsigned count, int keyShift)
{
  const unsigned i = blockIdx.x * BlockThreads + threadIdx.x;
  if (i >= count)
  {
    return;
  }
  const unsigned      row = i / batch.padded.x;
  const unsigned      slice = row / batch.padded.y;
  const unsigned      place = keyShift > 0
                                ? static_cast<unsigned>(entries[i])
                                : i % batch.padded.x | row % batch.padded.y << batch.yShift |
                               slice % batch.padded.z << batch.zShift | slice / batch.padded.z << batch.tileShift;
  const int3          at = batch.PositionOf(place);
  const int3          corner = batch.CornerOf(place >> batch.tileShift);
  const std::uint64_t key = Unsigned(samples.code.Encode(samples(corner.x + at.x, corner.y + at.y, corner.z + at.z)));
  entries[i] = key >> keyShift << 32 | place;
}

template <typename T>
void
FilterBatch(cuda::Executor &   executor,
            const Samples<T> & samples,
            const Batch &      batch,
            const Disc &       disc,
            Index              tiles,
            EntrySorter &      sorter)
{
  constexpr int keyBits = 8 * sizeof(T);
  const auto    count = static_cast<unsigned>(tiles * batch.samples);
  for (int keyShift = 0; keyShift < keyBits; keyShift += 32)
  {
    cuda::Launch(executor,
                 FillKernel<T>,
                 DivideRoundingUp<unsigned>(count, BlockThreads),
                 BlockThreads,
                 0,
                 samples,
                 batch,
                 sorter.Entries(),
                 count,
                 keyShift);
    sorter.Sort(count, 32, Min(keyBits, 32));
  }
  if (tiles > 1)
  {
    sorter.Sort(count, batch.tileShift, BitsFor(tiles));
  }
  const auto blocks = static_cast<unsigned>(tiles * batch.blocks.grid.Count());
  if (disc.reaches != nullptr)
  {
    cuda::Launch(executor,
                 DiscSearchKernel<T>,
                 blocks,
                 dim3(Lanes, Warps),
                 PlanesOf(batch) * sizeof(DiscPlane),
                 samples,
                 batch,
                 disc,
                 sorter.Entries());
  }
  else
  {
    cuda::Launch(executor, SearchKernel<T>, blocks, dim3(Lanes, Warps), 0, samples, batch, sorter.Entries());
  }
}
} // namespace

Index
RankWorkspaceBytes(const Job & job, Extent size)
{
  const Batch batch(job, size);
  const Index words = job.shape == Shape::Disc
                        ? job.Window().y * job.Window().z + SizeOfDistances(batch).Count() + SizeOfSpans(batch).Count()
                        : 0;
  return EntrySorter::BytesFor(batch.MostTiles() * batch.samples) + words * Index{ sizeof(int) };
}

void
FilterByRanks(cuda::Executor & executor, const Job & job, const Progress & progress)
{
  Batch           batch(job, job.output.size);
  Array<int>      reaches;
  Array<unsigned> distances;
  Array<unsigned> spans;
  Disc            disc{};
  if (job.shape == Shape::Disc)
  {
    const std::vector<int> rows = job.Held().RowReaches();
    reaches = executor.Clone(ViewOf(rows));
    distances = executor.Allocate<unsigned>(SizeOfDistances(batch));
    spans = executor.Allocate<unsigned>(SizeOfSpans(batch));
    disc = { reaches.data, static_cast<int>(job.WindowSamples()), distances, spans };
    SliceIntoPlanes(executor, batch, disc);
  }
  const Index available = executor.AvailableBytes();
  Index       tilesAtOnce = batch.MostTiles();
  while (tilesAtOnce > 1 && EntrySorter::BytesFor(tilesAtOnce * batch.samples) > available)
  {
    tilesAtOnce /= 2;
  }
  EntrySorter sorter(executor, tilesAtOnce * batch.samples);
  const Index count = batch.tiling.grid.Count();
  for (Index first = 0; first < count; first += tilesAtOnce)
  {
    batch.firstTile = static_cast<unsigned>(first);
    VisitSamples(job, [&](const auto & samples) {
      FilterBatch(executor, samples, batch, disc, Min(tilesAtOnce, count - first), sorter);
    });
    progress.Report(Ratio(first, count));
  }
}
} // namespace cudamicroscopy::median
