// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Progress.h"
#include "cpu/Executor.h"
#include "cuda/Executor.h"
#include "fpm/solvers/SequentialMaths.h"

namespace cudamicroscopy::fpm::sequential
{
/** Runs all epochs with each update kept on the chip, for square tiles of 64 or 128 pixels.
 *
 * Returns false, having done nothing, for other tiles or a device too small. peaks is as PupilScale takes it. */
bool
SolveFused(cpu::Executor &            executor,
           const Batch &              batch,
           const std::vector<Epoch> & epochs,
           const View<const float> &  peaks,
           const Progress &           progress);
bool
SolveFused(cuda::Executor &           executor,
           const Batch &              batch,
           const std::vector<Epoch> & epochs,
           const View<const float> &  peaks,
           const Progress &           progress);
} // namespace cudamicroscopy::fpm::sequential
