// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli/Command.h"

namespace cudamicroscopy::cli::slicer
{
/** A command's description as a command-line module. */
std::string
ModuleXml(const Command & command);

/** Text that no reader of XML takes for markup. */
std::string
Escape(const std::string & text);
} // namespace cudamicroscopy::cli::slicer
