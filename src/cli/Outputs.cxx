// SPDX-License-Identifier: Apache-2.0
#include "cli/Outputs.h"

#include <random>

namespace cudamicroscopy::cli
{
namespace fs = std::filesystem;

Outputs::Staged::Staged(const fs::path & place)
  : target(place)
  , folder(place.parent_path() / Concatenate(".cuda-microscopy-", std::hex, std::random_device()()))
{
  Require(!fs::exists(target) || fs::is_regular_file(target),
          "The output '",
          target.string(),
          "' is a folder or a device; give the name of a file.");
  std::error_code failure;
  fs::create_directory(folder, failure);
  Require(
    !failure, "The output '", target.string(), "' cannot be written (", failure.message(), "); check its folder.");
}

Outputs::Staged::~Staged()
{
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

Outputs::Outputs(const Parameters & parameters, const Arguments & arguments)
{
  std::map<fs::path, std::string> taken;
  for (const bool outputs : { false, true })
  {
    for (const Parameter & parameter : parameters)
    {
      const bool isInput = parameter.kind == Kind::InputImage || parameter.kind == Kind::InputFile;
      const bool isOutput = parameter.kind == Kind::OutputImage || parameter.kind == Kind::OutputFile;
      if (!(outputs ? isOutput : isInput) || !arguments.Has(parameter.name))
      {
        continue;
      }
      const fs::path place = fs::weakly_canonical(fs::absolute(arguments.Text(parameter.name)));
      const auto [holder, isNew] = taken.emplace(place, Spelling(parameter));
      if (outputs)
      {
        RequireUsage(isNew, Spelling(parameter), " is the same file as ", holder->second, "; give it another name.");
        const auto folder = taken.find(place.parent_path());
        RequireUsage(folder == taken.end() || parameter.kind != Kind::OutputImage || !fs::exists(place),
                     Spelling(parameter),
                     " would replace an image in the input folder; write it elsewhere.");
        m_Staged.try_emplace(parameter.name, place);
      }
    }
  }
}

std::string
Outputs::Path(const std::string & name) const
{
  const Staged & staged = m_Staged.at(name);
  return (staged.folder / staged.target.filename()).string();
}

void
Outputs::Commit() const
{
  for (const auto & entry : m_Staged)
  {
    const Staged &              staged = entry.second;
    const std::vector<fs::path> files(fs::directory_iterator(staged.folder), {});
    for (const fs::path & file : files)
    {
      fs::rename(file, staged.target.parent_path() / file.filename());
    }
  }
}
} // namespace cudamicroscopy::cli
