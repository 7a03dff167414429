// SPDX-License-Identifier: Apache-2.0
#include "cli/Outputs.h"

#include "io/ImageFile.h"
#include "io/Platform.h"

#include <mutex>
#include <random>
#include <set>

namespace cudamicroscopy::cli
{
namespace fs = std::filesystem;

namespace
{
std::mutex         stagingMutex;
std::set<fs::path> stagingFolders;

fs::path
PlaceOf(const std::string & path)
{
  return fs::weakly_canonical(fs::absolute(path));
}

/** Every file that an input's pixels may come from. Of a folder that is all that it holds, wherever a link leads. */
Paths
FilesOfInput(const std::string & path)
{
  Paths named;
  if (std::error_code ignored; fs::is_directory(path))
  {
    Paths folders = ListImageFolders(path);
    folders.push_back(path);
    for (const std::string & folder : folders)
    {
      for (const fs::path & file : fs::directory_iterator(folder, ignored))
      {
        if (HasImageExtension(file))
        {
          named.push_back(file);
        }
      }
    }
  }
  else
  {
    named = ListImages(path);
  }
  Paths files;
  for (const std::string & file : named)
  {
    // Of several TIFFs each stands for itself, and so need not be opened.
    const Paths parts = named.size() > 1 && !FormatHasSpacing(file) ? Paths{ file } : FilesOfImage(file);
    files.insert(files.end(), parts.begin(), parts.end());
  }
  return files;
}

/** A file is replaced by renaming another, which its own permissions would not prevent. */
void
RequireUnprotected(const fs::path & file)
{
  constexpr fs::perms anyWrite = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  Require(!fs::exists(file) ||
            ((fs::status(file).permissions() & anyWrite) != fs::perms::none && platform::MayWrite(file)),
          "The output '",
          file.string(),
          "' is write-protected; give another name, or allow writing to it.");
}
} // namespace

Outputs::Staged::Staged(const fs::path & place)
  : target(place)
  , folder(place.parent_path() / Concatenate(".cuda-microscopy-", std::hex, std::random_device()()))
{
  Require(!fs::exists(target) || fs::is_regular_file(target),
          "The output '",
          target.string(),
          "' is a folder or a device; give the name of a file.");
  RequireUnprotected(target);
  const std::lock_guard lock(stagingMutex);
  stagingFolders.insert(folder);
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
  for (const Parameter & parameter : parameters)
  {
    if ((parameter.kind == Kind::InputImage || parameter.kind == Kind::InputFile) && arguments.Has(parameter.name))
    {
      const std::string & path = arguments.Text(parameter.name);
      m_Taken.emplace(PlaceOf(path), Spelling(parameter));
      for (const std::string & file : parameter.kind == Kind::InputImage ? FilesOfInput(path) : Paths{})
      {
        m_Taken.emplace(PlaceOf(file), "one in " + Spelling(parameter));
      }
    }
  }
  for (const Parameter & parameter : parameters)
  {
    if ((parameter.kind == Kind::OutputImage || parameter.kind == Kind::OutputFile) && arguments.Has(parameter.name))
    {
      const fs::path place = PlaceOf(arguments.Text(parameter.name));
      const auto [holder, isNew] = m_Taken.emplace(place, Spelling(parameter));
      RequireUsage(m_Taken.count(place.parent_path()) == 0 || parameter.kind != Kind::OutputImage || !fs::exists(place),
                   Spelling(parameter),
                   " would replace an image in the input folder; write it elsewhere.");
      RequireUsage(isNew, Spelling(parameter), " is the same file as ", holder->second, "; give it another name.");
      m_Staged.try_emplace(parameter.name, place);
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
Outputs::RequireRoomForCompanions(const std::string & name) const
{
  const Staged & staged = m_Staged.at(name);
  const Paths    replaced = fs::is_empty(staged.folder) ? Paths{} : FilesOfImage(staged.target);
  for (const auto & file : fs::directory_iterator(staged.folder))
  {
    const fs::path place = staged.target.parent_path() / file.path().filename();
    const bool     shared = std::any_of(m_Staged.begin(), m_Staged.end(), [&](const auto & other) {
      return other.first != name && fs::exists(other.second.folder / place.filename()) &&
             other.second.target.parent_path() == place.parent_path();
    });
    const bool     own = std::any_of(
      replaced.begin(), replaced.end(), [&](const std::string & old) { return PlaceOf(old) == PlaceOf(place); });
    RequireUnprotected(place);
    RequireUsage(!shared && m_Taken.count(PlaceOf(place)) == 0 && (own || !fs::exists(place)),
                 "'",
                 staged.target.filename().string(),
                 "' would keep its pixels in '",
                 place.string(),
                 "', which belongs to another image; give it another name.");
  }
}

void
Outputs::Abandon()
{
  stagingMutex.lock();
  for (const fs::path & folder : stagingFolders)
  {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }
}

void
Outputs::Commit() const
{
  const std::lock_guard lock(stagingMutex);
  for (const auto & entry : m_Staged)
  {
    const Staged &              staged = entry.second;
    const std::vector<fs::path> files(fs::directory_iterator(staged.folder), {});
    for (const fs::path & file : files)
    {
      const fs::path place = staged.target.parent_path() / file.filename();
      if (std::error_code unsupported; fs::exists(place))
      {
        fs::permissions(file, fs::status(place).permissions(), unsupported);
      }
      fs::rename(file, place);
    }
  }
}
} // namespace cudamicroscopy::cli
