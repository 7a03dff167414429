// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace cudamicroscopy::cuda
{
/** Machine code that is kept on disk for later processes. Where the disk refuses, it is made each time. */
class KernelCache
{
public:
  /** In cuda-microscopy/kernels of the user's folder for caches. */
  KernelCache();

  /** An empty folder keeps nothing. */
  explicit KernelCache(std::filesystem::path folder)
    : m_Folder(std::move(folder))
  {}

  /** The recipe is all that the code depends on. Empty code is not kept. */
  std::string
  Get(const std::string & recipe, const std::function<std::string()> & make) const;

private:
  std::filesystem::path m_Folder;
};
} // namespace cudamicroscopy::cuda
