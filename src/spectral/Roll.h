// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/AnyView.h"
#include "core/Context.h"
#include "cpu/Executor.h"
#include "cuda/Executor.h"

#include <array>

namespace cudamicroscopy::spectral
{
/** Moves every pixel by whole pixels, wrapping at the edges. The arrays have one size and type, and do not overlap. */
void
Roll(Context & context, Offset by, const AnyConstView & input, const AnyView & output);

/** Rolls each chosen axis by half its length, rounded down; the inverse rolls it back. */
void
FftShift(Context &                   context,
         const std::array<bool, 3> & axes,
         bool                        inverse,
         const AnyConstView &        input,
         const AnyView &             output);

/** Rolls views in the executor's Home(), by 0 to size - 1 along each axis. */
void
RollBytes(cpu::Executor & executor, Offset by, const View<const std::byte> & input, const View<std::byte> & output);
void
RollBytes(cuda::Executor & executor, Offset by, const View<const std::byte> & input, const View<std::byte> & output);
} // namespace cudamicroscopy::spectral
