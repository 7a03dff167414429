// SPDX-License-Identifier: Apache-2.0
#include "cuda/SharedLibrary.h"

#include "core/Error.h"

#include "itksys/DynamicLoader.hxx"

#include <cstdlib>

namespace cudamicroscopy::cuda
{
using Loader = itksys::DynamicLoader;

bool
SharedLibrary::Open()
{
  const std::lock_guard lock(m_Mutex);
  for (auto name = m_Names.begin(); name != m_Names.end() && m_Handle == nullptr; ++name)
  {
    m_Handle = Loader::OpenLibrary(*name);
    if (m_Handle == nullptr)
    {
      const char * toolkit = std::getenv("CUDA_HOME");
      m_Handle = Loader::OpenLibrary(Concatenate(toolkit != nullptr ? toolkit : "/usr/local/cuda", "/lib64/", *name));
    }
  }
  return m_Handle != nullptr;
}

SharedLibrary::AnyFunction *
SharedLibrary::Address(const char * name)
{
  const auto address = Open() ? Loader::GetSymbolAddress(static_cast<Loader::LibraryHandle>(m_Handle), name) : nullptr;
  Require(address != nullptr, name, " cannot be loaded; reinstall ", Name(), ".");
  return address;
}
} // namespace cudamicroscopy::cuda
