// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli/Arguments.h"

#include <optional>

namespace cudamicroscopy::cli
{
struct Invocation
{
  const Command & command;
  Arguments       arguments;
};

/** Nothing, if the command line asked for the help or the version, which is then printed. Throws UsageError. */
std::optional<Invocation>
ParseCommandLine(int argc, const char * const * argv);
} // namespace cudamicroscopy::cli
