// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cpu/Executor.h"
#include "cuda/Executor.h"
#include "median/Job.h"

/** Each back end's methods, and its choice among them. One that returns false has no code for the job. */
namespace cudamicroscopy::median
{
PieceLimits
LimitsOf(const cpu::Executor & executor, const Job & job);
PieceLimits
LimitsOf(const cuda::Executor & executor, const Job & job);

void
Filter(cpu::Executor & executor, const Job & job, const Progress & progress);
void
Filter(cuda::Executor & executor, const Job & job, const Progress & progress);

/** A tiled network, for small and middle windows and any border but Shrink. */
void
FilterByNetwork(cpu::Executor & executor, const Job & job, const Progress & progress);

/** A generated network on the rows as they lie, for 3 x 3 and 5 x 5 boxes. */
bool
FilterByDirectNetwork(cpu::Executor & executor, const Job & job, const Progress & progress);

/** Sliding histograms, in constant time a pixel, for the jobs to which HistogramSeconds is finite. */
void
FilterByHistograms(cpu::Executor & executor, const Job & job, const Progress & progress);

/** A tiled network that NVRTC compiles, for any border but Shrink. */
bool
FilterByCompiledNetwork(cuda::Executor & executor, const Job & job);

/** A generated tiled network, on pixels of this many bytes; 2 stands for 1 as well. */
template <int VBytes>
bool
FilterByTiledNetwork(cuda::Executor & executor, const Job & job);

/** One network a pixel, for small windows of any shape. */
bool
FilterByPlainNetwork(cuda::Executor & executor, const Job & job);
bool
HasPlainNetwork(const Job & job);

/** Sorts each tile once and then works on ranks, for any job. */
void
FilterByRanks(cpu::Executor & executor, const Job & job, const Progress & progress);
void
FilterByRanks(cuda::Executor & executor, const Job & job, const Progress & progress);

/** The GPU memory that FilterByRanks should be left for an output of this size. */
Index
RankWorkspaceBytes(const Job & job, Extent size);

/** The tile for FilterByRanks. A larger one sorts fewer samples twice, but leaves more to search: searchCost is what
 * each sample of the tile costs a pixel, in units of sorting one. */
Extent
ChooseRankTile(const Job & job, Extent size, Index preferredWidth, double searchCost);
} // namespace cudamicroscopy::median
