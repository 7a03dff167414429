// SPDX-License-Identifier: Apache-2.0
#include "io/ImageList.h"

#include "core/Text.h"
#include "io/ImageFile.h"
#include "io/Platform.h"
#include "io/TextFile.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <regex>

namespace cudamicroscopy::io
{
namespace fs = std::filesystem;

namespace
{
constexpr const char * Digits = "0123456789";

const std::regex &
ExposurePattern()
{
  static const std::regex pattern(R"((\d+(?:\.\d+)?) ?(ms|us|s)(?![a-z]))");
  return pattern;
}

std::string
LowercaseStem(const std::string & path)
{
  return Lowercase(fs::path(path).stem().string());
}

/** Replaces each run of digits. */
template <typename TReplace>
std::string
ReplaceNumbers(const std::string & name, const TReplace & replace)
{
  std::string result;
  for (std::size_t at = 0; at < name.size();)
  {
    const std::size_t digits = std::min(name.find_first_not_of(Digits, at), name.size()) - at;
    result += digits == 0 ? name.substr(at, 1) : replace(name.substr(at, digits));
    at += std::max<std::size_t>(digits, 1);
  }
  return result;
}

std::string
WithoutExposure(const std::string & path)
{
  return std::regex_replace(LowercaseStem(path), ExposurePattern(), "");
}

/** Micro-Manager and others go on in name_1.tif, name_2.tif and so on when name.tif is full. For the first file of such
 * a set, this is the second; for any other, the file itself. */
std::string
NumberedForm(const fs::path & file)
{
  const std::string name = file.filename().string();
  const std::size_t dot =
    HasExtension(name, { ".ome.tif", ".ome.tiff" }) ? name.rfind('.', name.rfind('.') - 1) : name.rfind('.');
  if (!HasExtension(name, { ".tif", ".tiff" }))
  {
    return file;
  }
  const fs::path second = file.parent_path() / (name.substr(0, dot) + "_1" + name.substr(dot));
  const auto     isStack = [](const fs::path & path) { return OpenImage(path, Scope::ThisFile)->header.Planes() > 1; };
  return fs::exists(second) && (Lowercase(name).find("stack") != std::string::npos || isStack(second)) && isStack(file)
           ? second
           : file;
}

/** A time in the name only breaks ties, since an exposure says nothing about the order. */
std::string
NaturalKey(const std::string & path)
{
  return ReplaceNumbers(WithoutExposure(path) + '\0' + LowercaseStem(path), [](const std::string & number) {
    constexpr std::size_t width = 24;
    return std::string(width - std::min(number.size(), width), '0') + number;
  });
}

template <typename TPredicate>
Paths
ImagesIn(const fs::path & folder, const TPredicate & wanted)
{
  std::vector<std::pair<std::string, std::string>> found;
  std::error_code                                  failure;
  for (const auto & entry : fs::directory_iterator(folder, failure))
  {
    const std::string path = entry.path().string();
    if (entry.path().filename().string().front() != '.' && HasImageExtension(path) && wanted(entry.path()) &&
        !entry.is_directory())
    {
      found.emplace_back(NaturalKey(path), path);
    }
  }
  Require(!failure, "The folder '", folder.string(), "' cannot be read (", failure.message(), "); check the path.");
  std::sort(found.begin(), found.end());
  Paths paths(found.size());
  std::transform(found.begin(), found.end(), paths.begin(), [](const auto & entry) { return entry.second; });
  return paths;
}

bool
IsNumbered(const fs::path & file)
{
  return LowercaseStem(NumberedForm(file)).find_first_of(Digits) != std::string::npos;
}

Paths
ReadList(const fs::path & list)
{
  Paths paths;
  for (const std::string & line : ReadLines(list.string()))
  {
    // Windows puts quotes round a path that is copied, and backslashes between its folders.
    constexpr const char * padding = " \t\"";
    if (const std::size_t first = line.find_first_not_of(padding); first != std::string::npos && line[first] != '#')
    {
      std::string name = line.substr(first, line.find_last_not_of(padding) + 1 - first);
      if (std::error_code ignored; !fs::exists(list.parent_path() / name, ignored))
      {
        std::replace(name.begin(), name.end(), '\\', '/');
      }
      paths.push_back((list.parent_path() / name).string());
    }
  }
  Require(!paths.empty(), "The list '", list.string(), "' is empty; give one image's name on each line.");
  return paths;
}
} // namespace

Paths
ListImages(const std::string & path)
{
  if (fs::is_directory(path))
  {
    Paths paths = ImagesIn(path, IsNumbered);
    Require(!paths.empty(), "The folder '", path, "' holds no numbered images; name them like 001.tif.");
    return paths;
  }
  const std::string pattern = fs::path(path).filename().string();
  if (!fs::exists(path) && pattern.find_first_of("*?[") != std::string::npos)
  {
    Paths paths =
      ImagesIn(fs::path(path).has_parent_path() ? fs::path(path).parent_path() : ".",
               [&](const fs::path & file) { return platform::NameMatches(pattern, file.filename().string()); });
    Require(!paths.empty(), "No image matches '", path, "'; check the pattern.");
    return paths;
  }
  return HasExtension(path, { ".txt" }) ? ReadList(path) : Paths{ path };
}

Paths
ListImageFolders(const std::string & path)
{
  Paths folders;
  if (fs::is_directory(path) && ImagesIn(path, IsNumbered).empty())
  {
    for (const fs::path & folder : fs::directory_iterator(path))
    {
      if (fs::is_directory(folder) && folder.filename().string().front() != '.' &&
          !ImagesIn(folder, IsNumbered).empty())
      {
        folders.push_back(folder.string());
      }
    }
  }
  // A folder has no extension, so its name may end in a number with a point.
  std::sort(folders.begin(), folders.end(), [](const std::string & a, const std::string & b) {
    return NaturalKey(a + ".") < NaturalKey(b + ".");
  });
  return folders;
}

std::vector<Paths>
GroupByName(const Paths & paths, bool byFormatToo)
{
  std::map<std::string, Paths> byForm;
  for (const std::string & path : paths)
  {
    const std::string format = byFormatToo ? Lowercase(fs::path(path).extension().string()) : "";
    byForm[ReplaceNumbers(WithoutExposure(NumberedForm(path)), [](const std::string &) { return std::string("/"); }) +
           format]
      .push_back(path);
  }
  std::vector<Paths> groups(byForm.size());
  std::transform(byForm.begin(), byForm.end(), groups.begin(), [](const auto & entry) { return entry.second; });
  std::stable_sort(groups.begin(), groups.end(), [](const Paths & a, const Paths & b) { return a.size() > b.size(); });
  return groups;
}

std::optional<double>
ExposureMsInName(const std::string & path)
{
  const std::string stem = LowercaseStem(path);
  std::smatch       match;
  if (!std::regex_search(stem, match, ExposurePattern()))
  {
    return std::nullopt;
  }
  return std::stod(match[1]) * (match[2] == "ms" ? 1 : match[2] == "us" ? 1e-3 : 1e3);
}
} // namespace cudamicroscopy::io
