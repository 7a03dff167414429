// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <cstdio>
#include <future>
#include <memory>
#include <string>

namespace cudamicroscopy::io
{
/** "'name' is truncated or damaged", with the remedy. */
std::string
DamagedMessage(const std::string & path);

/** "'name' cannot be written", with the remedy. */
std::string
UnwritableMessage(const std::string & path);

/** A file that is read and written at any offset, by any thread. Copies share it. A short read or write throws. */
class BinaryFile
{
public:
  /** Errors name owner, which is the header that led to this file, or the file itself. */
  static BinaryFile
  Open(const std::string & path, const std::string & owner);

  /** The file that a library has open, and where it stands in that. */
  static std::pair<BinaryFile, std::uint64_t>
  Reopen(std::FILE * stream, const std::string & owner);

  /** Creates the file if it is not there, and keeps what it holds. */
  static BinaryFile
  OpenToWrite(const std::string & path, const std::string & owner);

  /** In the folder for temporary files, for an unpacked copy of owner. It has no name there, so nothing is left behind.
   */
  static BinaryFile
  Scratch(const std::string & owner);

  /** A name under which a library can open it. */
  std::string
  Path() const;

  std::uint64_t
  Size() const;

  void
  Read(std::uint64_t offset, std::size_t bytes, void * data) const;

  void
  Write(std::uint64_t offset, std::size_t bytes, const void * data) const;

  void
  Truncate(std::uint64_t bytes) const;

  /** Throws unless the disk has room for this many bytes of the file, which is left empty. */
  void
  RequireRoom(std::uint64_t bytes) const;

  /** Sets space aside for a large file while its pixels are computed, which in a RAM disk is half the work of writing.
   * Writes need not wait for it. */
  std::future<void>
  PrepareRoom(std::uint64_t bytes) const;

private:
  BinaryFile(int descriptor, std::string owner, std::string failure);

  std::shared_ptr<const int> m_Descriptor;
  std::string                m_Owner;
  /** For all but reads. */
  std::string m_Failure;
};

/** Reverses each word of this many bytes. */
void
SwapBytes(void * data, std::size_t bytes, std::size_t wordBytes);
} // namespace cudamicroscopy::io
