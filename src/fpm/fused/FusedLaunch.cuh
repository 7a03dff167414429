// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Progress.h"
#include "cuda/Launch.cuh"
#include "fpm/fused/FusedTile.cuh"

/** Which form of a fused kernel a card gets, and how its blocks are launched. */
namespace cudamicroscopy::fpm::sequential
{
template <int VSide, int VParts>
struct Form
{
  static constexpr int N = VSide;
  static constexpr int Parts = VParts;
  static constexpr int Threads = 4 * N;
  static constexpr int BlocksPerMultiprocessor = N == 128 ? 1 : 3;

  /** Whole waves of blocks leave no multiprocessor waiting for the last few tiles. A few of them end well within a
   * display's watchdog. */
  static Index
  BlocksPerLaunch(const cuda::Executor & executor, Index tiles)
  {
    constexpr Index mostWaves = 4;
    const Index     wave = executor.Multiprocessors() * BlocksPerMultiprocessor;
    return tiles < wave ? tiles : Min(tiles / wave, mostWaves) * wave;
  }

  bool        pupilIsShared;
  std::size_t sharedBytes;
};

template <typename TForm, typename TRun>
bool
TryForm(const cuda::Executor & executor, const TileShape & shape, const TRun & run)
{
  constexpr std::size_t exchangeBytes = Exchange<TForm::N, TForm::Parts>::Bytes;
  constexpr std::size_t staticBytes = sizeof(Tables<TForm::N>) + 1536; // and the visits, and the block's sum
  const auto            room = static_cast<std::size_t>(executor.SharedBytesPerBlock());
  if (!(shape.pixels == Extent{ TForm::N, TForm::N }) || exchangeBytes + staticBytes > room)
  {
    return false;
  }
  const std::size_t pupilBytes = shape.window.Count() * sizeof(ComplexFloat);
  const bool        pupilIsShared = exchangeBytes + pupilBytes + staticBytes <= room;
  run(TForm{ pupilIsShared, exchangeBytes + (pupilIsShared ? pupilBytes : 0) });
  return true;
}

/** Calls run(form) with the fastest that takes the tiles and fits the card; false if none does. */
template <typename TRun>
bool
WithForm(const cuda::Executor & executor, const TileShape & shape, const TRun & run)
{
  return TryForm<Form<128, 1>>(executor, shape, run) || TryForm<Form<128, 2>>(executor, shape, run) ||
         TryForm<Form<128, 4>>(executor, shape, run) || TryForm<Form<64, 1>>(executor, shape, run);
}

/** Cuts epochs into stretches, so that even a single one ends in a nearly full wave of blocks. The cuts do not depend
 * on the number of tiles, and so neither does the order of the misfit's sum. */
inline std::vector<Stretch>
StretchesOf(const std::vector<Epoch> & epochs, Index ledsPerFrame)
{
  constexpr Index      fewestVisits = 12; // over which to spread the start and the end of a block
  constexpr Index      mostParts = 8;
  std::vector<Stretch> stretches;
  for (const Epoch & epoch : epochs)
  {
    const int  turns = epoch.frames - epoch.FirstTurn();
    const auto parts =
      static_cast<int>(Clamp<Index>(turns * ledsPerFrame / fewestVisits, 1, Min<Index>(mostParts, turns)));
    for (int part = 0; part < parts; ++part)
    {
      stretches.push_back(
        { epoch, epoch.FirstTurn() + turns * part / parts, epoch.FirstTurn() + turns * (part + 1) / parts });
    }
  }
  return stretches;
}

/** The blocks of one launch: tiles from firstTile on in one stretch, then tiles from 0 on in the next. */
struct Shift
{
  __device__ int
  Tile(const Batch & batch) const
  {
    return static_cast<int>(firstTile + blockIdx.x) % static_cast<int>(batch.Count());
  }

  __device__ const Stretch &
  StretchOf(const Batch & batch) const
  {
    return stretches[static_cast<int>(firstTile + blockIdx.x) / static_cast<int>(batch.Count())];
  }

  int     firstTile;
  Stretch stretches[2];
};

/** Launches kernel(batch, peaks, shift, pupilIsShared, more) until each tile has had each epoch. No launch holds a tile
 * twice. */
template <typename TForm, typename TKernel, typename TMore>
void
LaunchEpochs(cuda::Executor &           executor,
             const TForm &              form,
             TKernel                    kernel,
             const Batch &              batch,
             const std::vector<Epoch> & epochs,
             const View<const float> &  peaks,
             const TMore &              more,
             const Progress &           progress)
{
  const std::vector<Stretch> stretches = StretchesOf(epochs, batch.visits.size.y);
  const Index                tiles = batch.Count();
  const Index                perLaunch = form.BlocksPerLaunch(executor, tiles);
  const auto                 count = static_cast<Index>(stretches.size());
  cuda::Event                launches[2];
  for (Index first = 0, number = 0; first < tiles * count; first += perLaunch, ++number)
  {
    const Shift shift{ static_cast<int>(first % tiles),
                       { stretches[first / tiles], stretches[Min(first / tiles + 1, count - 1)] } };
    cuda::Launch(executor,
                 kernel,
                 static_cast<unsigned>(Min(perLaunch, tiles * count - first)),
                 TForm::Threads,
                 form.sharedBytes,
                 batch,
                 peaks.data,
                 shift,
                 form.pupilIsShared,
                 more);
    // One launch stays queued behind the one that progress waits for.
    launches[number % 2].Record(executor.Stream());
    launches[1 - number % 2].Wait();
    progress.Report(Ratio(first, tiles * count));
  }
}
} // namespace cudamicroscopy::fpm::sequential
