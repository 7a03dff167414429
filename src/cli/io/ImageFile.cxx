// SPDX-License-Identifier: Apache-2.0
#include "cli/io/ImageFile.h"

#include "cli/io/ItkFile.h"
#include "cli/io/Tiff.h"
#include "core/Text.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <set>

namespace cudamicroscopy::cli
{
namespace fs = std::filesystem;

namespace
{
bool
HasExtension(const fs::path & path, const std::set<std::string> & extensions)
{
  return extensions.count(Lowercase(path.extension().string())) > 0;
}

bool
IsTiff(const std::string & path)
{
  return HasExtension(path, { ".tif", ".tiff", ".btf" });
}

bool
IsPicture(const std::string & path)
{
  return IsTiff(path) || HasExtension(path, { ".png", ".bmp", ".jpg", ".jpeg" });
}

/** The name in lower case, with every number padded to one width. */
std::string
NaturalKey(const std::string & name)
{
  constexpr std::size_t width = 24;
  std::string           key;
  for (std::size_t at = 0; at < name.size();)
  {
    const std::size_t digits = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
    key +=
      digits == 0 ? name.substr(at, 1) : std::string(width - std::min(digits, width), '0') + name.substr(at, digits);
    at += std::max<std::size_t>(digits, 1);
  }
  return Lowercase(key);
}
} // namespace

std::unique_ptr<ImageReader>
OpenImage(const std::string & path)
{
  Require(fs::exists(path), "'", path, "' does not exist; check the path.");
  Require(!fs::is_directory(path), "'", path, "' is a folder; give an image file.");
  auto reader = IsTiff(path) ? OpenTiff(path) : OpenWithItk(path);
  reader->header.hasPhysicalSpacing = FormatHasSpacing(path);
  Require(reader->header.Pixels() > 0, "'", path, "' holds no pixels; check the file.");
  return reader;
}

Raster
ReadRaster(const std::string & path)
{
  const auto reader = OpenImage(path);
  Raster     raster = Raster::Allocate(reader->header);
  reader->Read(0, reader->header.Size(1), raster.pixels.get());
  return raster;
}

std::unique_ptr<ImageWriter>
CreateImage(const std::string & path, const Header & header)
{
  return IsTiff(path) ? CreateTiff(path, header) : CreateWithItk(path, header);
}

bool
FormatStreams(const std::string & path)
{
  return IsTiff(path) || HasExtension(path, { ".mha", ".mhd" });
}

bool
FormatHasSpacing(const std::string & path)
{
  return !IsPicture(path);
}

void
RequireFormatHolds(const std::string & path, const Header & header)
{
  // Each format has its own limits, so try a tiny image of the same kind.
  Header tiny = header;
  std::transform(tiny.size.begin(), tiny.size.end(), tiny.size.begin(), [](std::size_t length) {
    return std::min<std::size_t>(length, 2);
  });
  const std::vector<std::byte> zeros(tiny.Rows() * tiny.RowBytes());
  bool                         holds = false;
  try
  {
    CreateImage(path, tiny)->Append(zeros.data(), tiny.Rows());
    const Header kept = OpenImage(path)->header;
    holds = kept.component == tiny.component && kept.Pixels() == tiny.Pixels() && kept.channels >= tiny.channels;
  }
  catch (const Error &)
  {
    holds = false;
  }
  std::error_code ignored;
  fs::remove(path, ignored);
  Require(holds,
          "The format of '",
          fs::path(path).filename().string(),
          "' is unknown or cannot hold this ",
          header.Planes() > 1 ? "stack" : "image",
          " of ",
          8 * header.ComponentBytes(),
          "-bit ",
          header.IsComplex() ? "complex " : "",
          "pixels; use ",
          header.IsComplex() ? "" : ".tif, ",
          ".nrrd or .nii.");
}

std::vector<std::string>
ListNumberedImages(const std::string & folder)
{
  std::vector<std::pair<std::string, std::string>> found;
  for (const auto & entry : fs::directory_iterator(folder))
  {
    const std::string stem = entry.path().stem().string();
    const bool        isImage = IsPicture(entry.path().string()) ||
                         HasExtension(entry.path(), { ".nrrd", ".mha", ".mhd", ".nii", ".gz", ".dcm" });
    if (isImage && !entry.is_directory() && stem.front() != '.' &&
        stem.find_first_of("0123456789") != std::string::npos)
    {
      found.emplace_back(NaturalKey(stem), entry.path().string());
    }
  }
  Require(!found.empty(), "The folder '", folder, "' holds no numbered images; name them like 001.tif.");
  std::sort(found.begin(), found.end());
  std::vector<std::string> paths(found.size());
  std::transform(found.begin(), found.end(), paths.begin(), [](const auto & entry) { return entry.second; });
  return paths;
}
} // namespace cudamicroscopy::cli
