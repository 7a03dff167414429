// SPDX-License-Identifier: Apache-2.0
#include "cli/Command.h"

#include <algorithm>

namespace cudamicroscopy::cli
{
namespace
{
std::vector<Command> &
Registry()
{
  static std::vector<Command> commands;
  return commands;
}
} // namespace

Parameters
CommonParameters()
{
  return { Parameter(
             "backend", Kind::Choice, "Where to compute; by default what CUDA_MICROSCOPY_BACKEND says, or else auto")
             .Choices({ "auto", "cpu", "cuda" })
             .Default(""),
           Parameter("device-index", Kind::Integer, "Which GPU to use").Within(0, 1023).Default("0"),
           Parameter("device-memory-limit", Kind::Bytes, "The most GPU memory to use, such as 4GB"),
           Parameter("report", Kind::OutputFile, "A JSON file for what was found and how long it took"),
           Parameter("quiet", Kind::Switch, "Print nothing but errors") };
}

Registration::Registration(Command command)
{
  command.parameters = command.parameters + CommonParameters();
  auto &     commands = Registry();
  const auto later =
    std::find_if(commands.begin(), commands.end(), [&](const Command & other) { return other.name > command.name; });
  commands.insert(later, std::move(command));
}

const std::vector<Command> &
Commands()
{
  return Registry();
}
} // namespace cudamicroscopy::cli
