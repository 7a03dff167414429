// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli/Command.h"

#include <string_view>

/** The commands as command-line modules of 3D Slicer. */
namespace cudamicroscopy::cli::slicer
{
/** A module's script calls the program with this, the command's name, and what Slicer gave it. */
constexpr std::string_view ModuleFlag = "--slicer-module";

/** True of every command that reads an image. */
bool
IsModule(const Command & command);

/** Prints the XML or runs the job, as the words after the command's name ask. */
void
RunModule(const std::string & name, const std::vector<std::string> & words);
} // namespace cudamicroscopy::cli::slicer
