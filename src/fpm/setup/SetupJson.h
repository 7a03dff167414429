// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/setup/Setup.h"

#include <string>

namespace cudamicroscopy::fpm
{
/** Reads and validates the text of a setup.json. */
Setup
ParseSetup(const std::string & text);

/** The text of a setup.json, in the geometry form that the setup was given in. */
std::string
FormatSetup(const Setup & setup);
} // namespace cudamicroscopy::fpm
