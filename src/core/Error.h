// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/View.h"

#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>

namespace cudamicroscopy
{
/** A failure that users can act on: one sentence naming the cause and the remedy. */
class Error : public std::runtime_error
{
public:
  using std::runtime_error::runtime_error;
};

/** The GPU cannot take a job that the CPU could: it is full, for one. */
class GpuUnavailable : public Error
{
public:
  using Error::Error;
};

/** Unwinds a job that was asked to stop. */
class Aborted : public Error
{
public:
  Aborted()
    : Error("The job was stopped before it finished.")
  {}
};

template <typename... TParts>
std::string
Concatenate(const TParts &... parts)
{
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

template <typename TItems>
std::string
Join(const TItems & items, const char * separator)
{
  std::ostringstream text;
  const char *       before = "";
  for (const auto & item : items)
  {
    text << std::exchange(before, separator) << item;
  }
  return text.str();
}

template <typename... TParts>
[[noreturn]] void
Fail(const TParts &... parts)
{
  throw Error(Concatenate(parts...));
}

template <typename... TParts>
void
Require(bool condition, const TParts &... parts)
{
  if (!condition)
  {
    Fail(parts...);
  }
}

/** An amount of memory for a message, such as "1.5 GB". */
std::string
DescribeBytes(double bytes);

/** Refuses what needs more bytes than are available. */
void
RequireMemory(Memory memory, double needed, Index available, const std::string & what, const std::string & remedy);

inline void
RequirePixels(Extent size)
{
  Require(size.Count() > 0, "The image is empty; give one with at least one pixel.");
}
} // namespace cudamicroscopy
