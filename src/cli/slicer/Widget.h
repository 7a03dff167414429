// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli/Command.h"

#include <optional>

namespace cudamicroscopy::cli::slicer
{
/** A parameter as Slicer shows and passes it. */
struct Widget
{
  explicit Widget(Parameter described);

  /** What would be typed on the command line for a value from Slicer; nothing if it would be left out. */
  std::optional<std::string>
  Typed(const std::string & value) const;

  bool
  IsOutput() const
  {
    return parameter.kind == Kind::OutputImage || parameter.kind == Kind::OutputFile;
  }

  Parameter                parameter;
  std::string              tag;
  std::string              name; // also the flag, in which Slicer allows no hyphen
  std::string              label;
  std::string              description;
  std::string              initial;
  std::string              unit;
  std::vector<std::string> elements;
};

std::vector<Widget>
WidgetsOf(const Parameters & parameters);

/** A value of the report that Slicer shows when the job is done. */
struct Returned
{
  std::string key;
  std::string tag;
  std::string description;
  std::string name = "result_" + key; // apart from any parameter's
};

std::vector<Returned>
ReturnedBy(const Command & command);

/** tile-size and tile_size become "Tile size". */
std::string
Label(std::string name);
} // namespace cudamicroscopy::cli::slicer
