// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Progress.h"
#include "cpu/Executor.h"
#include "cuda/Executor.h"
#include "fpm/solvers/sequential/SequentialMaths.h"

namespace cudamicroscopy::fpm::sequential
{
/** Runs all epochs with each update kept on the chip, for square tiles of 64 or 128 pixels. With gradients that are not
 * empty it adds to those instead, and needs no peaks.
 *
 * Returns false, having done nothing, for other tiles or a device too small. peaks is as PupilScale takes it. */
bool
RunFused(cpu::Executor &            executor,
         const Batch &              batch,
         const std::vector<Epoch> & epochs,
         const View<const float> &  peaks,
         const Gradients &          gradients,
         const Progress &           progress);
bool
RunFused(cuda::Executor &           executor,
         const Batch &              batch,
         const std::vector<Epoch> & epochs,
         const View<const float> &  peaks,
         const Gradients &          gradients,
         const Progress &           progress);

/** The same for frames of up to 16 LEDs. */
bool
RunMultiplexedFused(cuda::Executor &           executor,
                    const Batch &              batch,
                    const std::vector<Epoch> & epochs,
                    const View<const float> &  peaks,
                    const Progress &           progress);

/** CompareFrames for those tiles, with one LED a frame. */
bool
CompareFused(cuda::Executor & executor, const Batch & batch, Nudge nudge, const View<Agreement> & agreements);
} // namespace cudamicroscopy::fpm::sequential
