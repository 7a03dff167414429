// SPDX-License-Identifier: Apache-2.0
#include "core/AutoChoice.h"

#include <utility>

namespace cudamicroscopy
{
namespace
{
/** Not a std::exception, so that nothing on the way takes it for an error. */
struct PickedGpu
{};

thread_local const Context * watched = nullptr;

/** Jobs may nest, through an observer of progress. */
struct Watch
{
  const Context * outer;

  ~Watch()
  {
    watched = outer;
  }
};
} // namespace

bool
RunUnlessAutoPicksGpu(const Context & context, const std::function<void()> & job)
{
  const Watch watch{ std::exchange(watched, &context) };
  try
  {
    job();
    return true;
  }
  catch (const PickedGpu &)
  {
    return false;
  }
}

void
NoteThatAutoPickedGpu(const Context & context)
{
  if (&context == watched)
  {
    throw PickedGpu{};
  }
}
} // namespace cudamicroscopy
