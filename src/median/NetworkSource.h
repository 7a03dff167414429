// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "median/Network.h"

#include <ostream>
#include <string>

namespace cudamicroscopy::median
{
/** Writes a network as a struct of straight-line code, with the Sides of its Window and Tile, and Run(order, in, out).
 * Orders.cuh shows what those three offer. Whoever includes it defines NETWORK_FUNCTION. */
void
WriteNetwork(std::ostream & out, const std::string & name, const NetworkShape & shape);

std::string
JoinTriple(const Triple & values, const char * between = ", ");
} // namespace cudamicroscopy::median
