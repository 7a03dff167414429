// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli/io/Header.h"

/** What ImageJ notes in a TIFF's description, as lines of key=value. */
namespace cudamicroscopy::cli
{
bool
ImageJUsesMicrons(const std::string & description);

/** Refuses a stack that has only its first page, and gives the header a caveat if its pages mix several axes. */
void
CheckImageJStack(const std::string & description, const std::string & path, Header & header);
} // namespace cudamicroscopy::cli
