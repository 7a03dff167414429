// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "median/Orders.cuh"

/** The GPU's networks that are compiled with the library. */
namespace cudamicroscopy::median
{
/** 64-bit keys take twice the registers, which run out past this many samples. */
constexpr int MostSamplesOfDoubles = 49;

#include "GpuNetworks.inc"
} // namespace cudamicroscopy::median
