// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <vector>

namespace cudamicroscopy
{
std::string
Lowercase(std::string text);

/** The candidate that the fewest edits reach from a misspelt word. */
std::string
Nearest(const std::string & word, const std::vector<std::string> & candidates);
} // namespace cudamicroscopy
