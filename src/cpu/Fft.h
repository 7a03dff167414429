// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Fft.h"

namespace cudamicroscopy::cpu
{
/** Shares the job among threads. The result does not depend on their number. */
void
Transform(const FftJob & job, unsigned threads);
} // namespace cudamicroscopy::cpu
