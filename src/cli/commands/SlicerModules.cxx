// SPDX-License-Identifier: Apache-2.0
#include "cli/Job.h"
#include "cli/slicer/Module.h"
#include "cli/slicer/Widget.h"
#include "cli/slicer/Xml.h"
#include "io/Platform.h"
#include "io/TextFile.h"

namespace cudamicroscopy::cli
{
namespace
{
namespace fs = std::filesystem;

/** to-off-axis becomes CudaMicroscopyToOffAxis. */
std::string
ModuleName(const Command & command)
{
  std::string        name = "CudaMicroscopy";
  std::istringstream words(command.name);
  for (std::string word; std::getline(words, word, '-');)
  {
    name += slicer::Label(word);
  }
  return name;
}

std::string
QuoteForShell(const std::string & text)
{
  std::string quoted;
  for (const char c : text)
  {
    quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  }
  return '\'' + quoted + '\'';
}

/** The program, as a script in this folder finds it. A folder beside the program's bin can move together with that. */
std::string
ProgramFrom(const fs::path & folder)
{
  const fs::path program = platform::PathOfProgram();
  const fs::path beside = fs::path("bin") / program.filename();
  return program == fs::canonical(folder).parent_path() / beside
           ? R"sh("$(dirname "$(readlink -f "$0")")"/../)sh" + QuoteForShell(beside.string())
           : QuoteForShell(program.string());
}

std::string
Script(const Command & command, const fs::path & folder)
{
  const char * libraries = std::getenv("LD_LIBRARY_PATH");
  return Concatenate("#!/bin/sh\n"
                     "# Slicer's own paths lead to another ITK, so use those of the shell that made this folder.\n"
                     "unset ITK_AUTOLOAD_PATH\n"
                     "export LD_LIBRARY_PATH=",
                     QuoteForShell(libraries != nullptr ? libraries : ""),
                     "\nexec ",
                     ProgramFrom(folder),
                     ' ',
                     slicer::ModuleFlag,
                     ' ',
                     command.name,
                     " \"$@\"\n");
}

void
Run(Job & job)
{
  const fs::path  folder = fs::absolute(job.arguments.Text("folder"));
  std::error_code failure;
  fs::create_directories(folder, failure);
  Require(!failure, "The folder '", folder.string(), "' cannot be made (", failure.message(), "); choose another.");
  for (const Command & command : Commands())
  {
    if (slicer::IsModule(command))
    {
      const std::string name = ModuleName(command);
      WriteText(folder / (name + ".xml"), slicer::ModuleXml(command));
      WriteText(folder / name, Script(command, folder));
      fs::permissions(
        folder / name, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec, fs::perm_options::add);
      job.report["modules"].push_back(name);
    }
  }
  job.Say("In Slicer, add " + folder.string() +
          " under Edit > Application Settings > Modules > Additional module paths.");
}

const Registration registration({ "slicer-modules",
                                  "Make a folder of modules for 3D Slicer, which run this program",
                                  { Parameter("folder", Kind::Text, "Where to write them").Positional() },
                                  Run });
} // namespace
} // namespace cudamicroscopy::cli
