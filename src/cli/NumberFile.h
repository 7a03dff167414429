// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <vector>

namespace cudamicroscopy::cli
{
/** The numbers of a text file, between blanks, commas, semicolons or line ends. # starts a comment. */
std::vector<double>
ReadNumbers(const std::string & path);
} // namespace cudamicroscopy::cli
