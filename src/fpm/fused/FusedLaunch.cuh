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

/** The blocks of one launch: tiles from firstTile on in one epoch, then tiles from 0 on in the next. */
struct Shift
{
  int   firstTile;
  Epoch epochs[2];
};

/** Calls launch(shift, blocks) until each tile has had each epoch. No launch holds a tile twice. */
template <typename TLaunch>
void
LaunchEpochs(cuda::Executor &           executor,
             Index                      tiles,
             Index                      perLaunch,
             const std::vector<Epoch> & epochs,
             const Progress &           progress,
             const TLaunch &            launch)
{
  const auto  count = static_cast<Index>(epochs.size());
  cuda::Event launches[2];
  for (Index first = 0, number = 0; first < tiles * count; first += perLaunch, ++number)
  {
    launch(
      Shift{ static_cast<int>(first % tiles), { epochs[first / tiles], epochs[Min(first / tiles + 1, count - 1)] } },
      static_cast<unsigned>(Min(perLaunch, tiles * count - first)));
    // One launch stays queued behind the one that progress waits for.
    launches[number % 2].Record(executor.Stream());
    launches[1 - number % 2].Wait();
    progress.Report(Ratio(first, tiles * count));
  }
}
} // namespace cudamicroscopy::fpm::sequential
