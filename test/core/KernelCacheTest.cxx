// SPDX-License-Identifier: Apache-2.0
#if CUDA_MICROSCOPY_WITH_CUDA
#  include "cuda/KernelCache.h"

#  include "support/Sandbox.h"

#  include <gtest/gtest.h>

namespace cudamicroscopy::test
{
namespace
{
namespace fs = std::filesystem;

struct KernelCaches : testing::Test
{
  /** Through a new cache, as another process would. */
  std::string
  Get(const std::string & folder, const std::string & recipe)
  {
    return cuda::KernelCache(sandbox.Path(folder)).Get(recipe, [&] {
      ++made;
      return CodeOf(recipe);
    });
  }

  static std::string
  CodeOf(const std::string & recipe)
  {
    return std::string("\n\0\r\n", 4) + recipe;
  }

  Sandbox sandbox;
  int     made = 0;
};

TEST_F(KernelCaches, MakeEachKernelOnce)
{
  for (const char * recipe : { "a", "b", "a", "b" })
  {
    EXPECT_EQ(Get("new/folder", recipe), CodeOf(recipe));
  }
  EXPECT_EQ(made, 2);
}

TEST_F(KernelCaches, ReplaceADamagedFile)
{
  Get("cache", "a");
  const fs::path file = *fs::directory_iterator(sandbox.Path("cache"));
  fs::resize_file(file, fs::file_size(file) - 1);
  EXPECT_EQ(Get("cache", "a"), CodeOf("a"));
  EXPECT_EQ(Get("cache", "a"), CodeOf("a"));
  EXPECT_EQ(made, 2);
}

TEST_F(KernelCaches, DoWithoutAFolderThatCannotBeMade)
{
  sandbox.WriteText("file", "");
  EXPECT_EQ(Get("file/cache", "a"), CodeOf("a"));
  EXPECT_EQ(Get("file/cache", "a"), CodeOf("a"));
  EXPECT_EQ(made, 2);
}
} // namespace
} // namespace cudamicroscopy::test
#endif
