// SPDX-License-Identifier: Apache-2.0
#include "io/BinaryFile.h"

#include "core/Error.h"
#include "io/Platform.h"

#include <algorithm>
#include <filesystem>

namespace cudamicroscopy::io
{
namespace
{
/** The system moves at most 2 GB in a call. */
template <typename TByte, typename TCall>
bool
TransferAll(int descriptor, std::uint64_t offset, std::size_t bytes, TByte * data, TCall call)
{
  for (std::size_t done = 0; done < bytes;)
  {
    const std::int64_t moved = call(descriptor, offset + done, bytes - done, data + done);
    if (moved <= 0)
    {
      return false;
    }
    done += moved;
  }
  return true;
}
} // namespace

std::string
DamagedMessage(const std::string & path)
{
  return "'" + path + "' is truncated or damaged; copy or export it again.";
}

std::string
UnwritableMessage(const std::string & path)
{
  return "'" + std::filesystem::path(path).filename().string() + "' cannot be written; check the free disk space.";
}

BinaryFile::BinaryFile(int descriptor, std::string owner, std::string failure)
  : m_Descriptor(new int(descriptor),
                 [](const int * owned) {
                   platform::Close(*owned);
                   delete owned;
                 })
  , m_Owner(std::move(owner))
  , m_Failure(std::move(failure))
{
  Require(descriptor >= 0, m_Failure);
}

BinaryFile
BinaryFile::Open(const std::string & path, const std::string & owner)
{
  return { platform::Open(path, false), owner, DamagedMessage(owner) };
}

std::pair<BinaryFile, std::uint64_t>
BinaryFile::Reopen(std::FILE * stream, const std::string & owner)
{
  const auto [descriptor, position] = platform::Reopen(stream);
  return { { descriptor, owner, DamagedMessage(owner) }, position };
}

BinaryFile
BinaryFile::OpenToWrite(const std::string & path, const std::string & owner)
{
  return { platform::Open(path, true), owner, UnwritableMessage(owner) };
}

BinaryFile
BinaryFile::Scratch(const std::string & owner)
{
  std::error_code ignored;
  return { platform::OpenScratch(std::filesystem::temp_directory_path(ignored)),
           owner,
           "There is no room to unpack '" + owner +
             "' in the folder for temporary files; free some disk space, or set TMPDIR to another folder." };
}

std::string
BinaryFile::Path() const
{
  return platform::PathOf(*m_Descriptor);
}

std::uint64_t
BinaryFile::Size() const
{
  const std::int64_t size = platform::SizeOf(*m_Descriptor);
  Require(size >= 0, m_Failure);
  return size;
}

void
BinaryFile::Read(std::uint64_t offset, std::size_t bytes, void * data) const
{
  if (!TransferAll(*m_Descriptor, offset, bytes, static_cast<char *>(data), platform::ReadAt))
  {
    Fail(DamagedMessage(m_Owner));
  }
}

void
BinaryFile::Write(std::uint64_t offset, std::size_t bytes, const void * data) const
{
  Require(TransferAll(*m_Descriptor, offset, bytes, static_cast<const char *>(data), platform::WriteAt), m_Failure);
}

void
BinaryFile::Truncate(std::uint64_t bytes) const
{
  Require(platform::Truncate(*m_Descriptor, bytes), m_Failure);
}

void
BinaryFile::RequireRoom(std::uint64_t bytes) const
{
  const bool hasRoom = platform::Reserve(*m_Descriptor, bytes);
  Truncate(0);
  Require(hasRoom, m_Failure);
}

std::future<void>
BinaryFile::PrepareRoom(std::uint64_t bytes) const
{
  constexpr std::uint64_t worthAThread = 64 << 20;
  return bytes < worthAThread ? std::future<void>()
                              : std::async(std::launch::async, [descriptor = m_Descriptor, bytes] {
                                  platform::Preallocate(*descriptor, bytes);
                                });
}

void
SwapBytes(void * data, std::size_t bytes, std::size_t wordBytes)
{
  auto * const first = static_cast<std::byte *>(data);
  for (std::size_t at = 0; wordBytes > 1 && at + wordBytes <= bytes; at += wordBytes)
  {
    std::reverse(first + at, first + at + wordBytes);
  }
}
} // namespace cudamicroscopy::io
