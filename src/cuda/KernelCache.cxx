// SPDX-License-Identifier: Apache-2.0
#include "cuda/KernelCache.h"

#include "core/Error.h"

#include <fstream>
#include <random>

namespace cudamicroscopy::cuda
{
namespace fs = std::filesystem;

namespace
{
std::string
HashOf(const std::string & bytes)
{
  return Concatenate(std::hex, std::hash<std::string>()(bytes));
}
} // namespace

KernelCache::KernelCache()
{
  for (const auto & [variable, below] :
       { std::pair{ "XDG_CACHE_HOME", "" }, { "LOCALAPPDATA", "" }, { "HOME", ".cache" } })
  {
    if (const char * folder = std::getenv(variable); m_Folder.empty() && folder != nullptr && *folder != 0)
    {
      m_Folder = fs::path(folder) / below / "cuda-microscopy" / "kernels";
    }
  }
}

std::string
KernelCache::Get(const std::string & recipe, const std::function<std::string()> & make) const
{
  if (m_Folder.empty())
  {
    return make();
  }
  // A file starts with a line of the code's hash, so that a damaged one is made again.
  const fs::path path = m_Folder / HashOf(recipe);
  std::ifstream  stored(path, std::ios::binary);
  std::string    hash;
  std::getline(stored, hash);
  std::string code(std::istreambuf_iterator<char>(stored), {});
  stored.close();
  if (hash == HashOf(code))
  {
    return code;
  }
  code = make();
  if (!code.empty())
  {
    std::error_code ignored;
    fs::create_directories(m_Folder, ignored);
    const fs::path part = m_Folder / Concatenate(std::random_device()(), ".part");
    std::ofstream(part, std::ios::binary) << HashOf(code) << '\n' << code;
    fs::rename(part, path, ignored);
  }
  return code;
}
} // namespace cudamicroscopy::cuda
