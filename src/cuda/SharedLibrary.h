// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <mutex>
#include <string>
#include <vector>

namespace cudamicroscopy::cuda
{
/** One of NVIDIA's libraries, opened on first use so that ours loads without it. */
class SharedLibrary
{
public:
  /** The first of these files that is on the library path or under CUDA_HOME is taken. */
  explicit SharedLibrary(std::vector<std::string> names)
    : m_Names(std::move(names))
  {}

  /** A failure is not remembered, since Python may load the library later. */
  bool
  Open();

  const std::string &
  Name() const
  {
    return m_Names.front();
  }

  template <typename TFunction>
  TFunction *
  Function(const char * name)
  {
    return reinterpret_cast<TFunction *>(Address(name));
  }

private:
  using AnyFunction = void();

  AnyFunction *
  Address(const char * name);

  std::vector<std::string> m_Names;
  std::mutex               m_Mutex;
  void *                   m_Handle = nullptr;
};

/** Declares a member of a table of functions, from the SharedLibrary that Library() returns. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member
#define LIBRARY_FUNCTION(name) decltype(::name) * name = Library().Function<decltype(::name)>(#name)
} // namespace cudamicroscopy::cuda
