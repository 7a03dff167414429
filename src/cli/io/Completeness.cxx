// SPDX-License-Identifier: Apache-2.0
#include "cli/io/Completeness.h"

#include <filesystem>
#include <fstream>
#include <memory>
#include <nifti1_io.h>

namespace cudamicroscopy::cli
{
namespace
{
std::uint32_t
WordAt(std::istream & file, std::uintmax_t offset, bool bigEndian = false)
{
  file.seekg(static_cast<std::streamoff>(offset));
  std::uint32_t word = 0;
  for (int byte = 0; byte < 4; ++byte)
  {
    word |= static_cast<std::uint32_t>(file.get() & 0xFF) << 8 * (bigEndian ? 3 - byte : byte);
  }
  return word;
}
} // namespace

bool
NiftiIsComplete(const std::string & path)
{
  const std::unique_ptr<nifti_image, void (*)(nifti_image *)> image(nifti_image_read(path.c_str(), 0),
                                                                    nifti_image_free);
  znzFile file = image ? znzopen(image->iname, "rb", nifti_is_gzfile(image->iname)) : nullptr;
  if (file == nullptr)
  {
    return false;
  }
  char       last = 0;
  const bool complete =
    znzseek(file, static_cast<long>(image->iname_offset + nifti_get_volsize(image.get()) - 1), SEEK_SET) >= 0 &&
    znzread(&last, 1, 1, file) == 1;
  znzclose(file);
  return complete;
}

bool
BmpIsComplete(const std::string & path)
{
  std::ifstream file(path, std::ios::binary);
  if (WordAt(file, 14) < 40) // OS/2's short header, which has other fields
  {
    return true;
  }
  const std::uint32_t  compression = WordAt(file, 30);
  const bool           runLengths = compression == 1 || compression == 2;
  const std::uintmax_t rowBytes = (std::uintmax_t{ WordAt(file, 18) } * (WordAt(file, 26) >> 16) + 31) / 32 * 4;
  const std::uintmax_t rows = std::llabs(static_cast<std::int32_t>(WordAt(file, 22)));
  return WordAt(file, 10) + (runLengths ? WordAt(file, 34) : rowBytes * rows) <= std::filesystem::file_size(path);
}

bool
MatlabIsComplete(const std::string & path)
{
  // After the header, each variable is its type, its length and that many bytes.
  std::ifstream        file(path, std::ios::binary);
  const std::uintmax_t size = std::filesystem::file_size(path);
  const bool           bigEndian = WordAt(file, 124) >> 24 == 'I';
  std::uintmax_t       next = 128;
  while (next < size && WordAt(file, next) != 0)
  {
    next += std::uintmax_t{ 8 } + WordAt(file, next + 4, bigEndian);
  }
  return next <= size;
}
} // namespace cudamicroscopy::cli
