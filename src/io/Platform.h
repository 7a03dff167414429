// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>

/** All that the files and the command need of the operating system beyond standard C++. PlatformPosix.cxx and
 * PlatformWindows.cxx define it. Files are the C library's descriptors, which are negative after a failure. */
namespace cudamicroscopy::platform
{
/** For writing, creates the file if it is not there and keeps what it holds. */
int
Open(const std::filesystem::path & path, bool forWriting);

/** A file in this folder that ends with its descriptor. */
int
OpenScratch(const std::filesystem::path & folder);

/** Another descriptor of a stream's file, and where the stream stands. */
std::pair<int, std::uint64_t>
Reopen(std::FILE * stream);

void
Close(int file);

/** A name under which a library can open it. */
std::string
PathOf(int file);

/** Negative after a failure. */
std::int64_t
SizeOf(int file);

/** These two return how many bytes were moved, which may be fewer, or nothing positive after a failure. */
std::int64_t
ReadAt(int file, std::uint64_t offset, std::size_t bytes, char * data);
std::int64_t
WriteAt(int file, std::uint64_t offset, std::size_t bytes, const char * data);

bool
Truncate(int file, std::uint64_t bytes);

/** Grows the file by taking space on the disk. False only if there is too little. */
bool
Reserve(int file, std::uint64_t bytes);

/** Has the file system set space aside for later writes, if it can do that without writing. The size stays. */
void
Preallocate(int file, std::uint64_t bytes);

bool
MayWrite(const std::filesystem::path & path);

/** A pattern of the shell, in any case. */
bool
NameMatches(const std::string & pattern, const std::string & name);

std::filesystem::path
PathOfProgram();

bool
StderrIsTerminal();

/** Returns what RestoreStderr takes. */
int
SilenceStderr();
void
RestoreStderr(int saved);

/** On a thread of its own, calls first at Ctrl-C or a request to end. It calls last at a second one, or after two
 * seconds. Writes to a closed pipe or past a limit fail from now on, and do not end the program. */
void
OnInterrupt(const std::function<void()> & first, const std::function<void()> & last);
} // namespace cudamicroscopy::platform
