// SPDX-License-Identifier: Apache-2.0
#ifdef _WIN32
#  include "io/Platform.h"

#  include <algorithm>
#  include <atomic>
#  include <fcntl.h>
#  include <io.h>
#  include <sys/stat.h>
#  include <windows.h>

#  include <shlwapi.h>

namespace cudamicroscopy::platform
{
namespace
{
HANDLE
HandleOf(int file)
{
  return reinterpret_cast<HANDLE>(_get_osfhandle(file));
}

template <typename TByte, typename TCall>
std::int64_t
MoveAt(int file, std::uint64_t offset, std::size_t bytes, TByte * data, TCall call)
{
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  DWORD moved = 0;
  return call(HandleOf(file), data, static_cast<DWORD>(std::min<std::size_t>(bytes, 1 << 30)), &moved, &place)
           ? std::int64_t{ moved }
           : -1;
}
} // namespace

int
Open(const std::filesystem::path & path, bool forWriting)
{
  return _wopen(
    path.c_str(), (forWriting ? _O_RDWR | _O_CREAT : _O_RDONLY) | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
}

int
OpenScratch(const std::filesystem::path & folder)
{
  wchar_t name[MAX_PATH];
  return GetTempFileNameW(folder.c_str(), L"cmy", 0, name) != 0
           ? _wopen(name, _O_RDWR | _O_BINARY | _O_NOINHERIT | _O_TEMPORARY)
           : -1;
}

std::pair<int, std::uint64_t>
Reopen(std::FILE * stream)
{
  return { _dup(_fileno(stream)), _ftelli64(stream) };
}

void
Close(int file)
{
  if (file >= 0)
  {
    _close(file);
  }
}

std::string
PathOf(int file)
{
  std::string path(32768, '\0');
  path.resize(GetFinalPathNameByHandleA(HandleOf(file), path.data(), static_cast<DWORD>(path.size()), 0));
  return path;
}

std::int64_t
SizeOf(int file)
{
  return _filelengthi64(file);
}

std::int64_t
ReadAt(int file, std::uint64_t offset, std::size_t bytes, char * data)
{
  return MoveAt(file, offset, bytes, data, ReadFile);
}

std::int64_t
WriteAt(int file, std::uint64_t offset, std::size_t bytes, const char * data)
{
  return MoveAt(file, offset, bytes, data, WriteFile);
}

bool
Truncate(int file, std::uint64_t bytes)
{
  FILE_END_OF_FILE_INFO end{};
  end.EndOfFile.QuadPart = static_cast<LONGLONG>(bytes);
  return SetFileInformationByHandle(HandleOf(file), FileEndOfFileInfo, &end, sizeof(end)) != 0;
}

bool
Reserve(int file, std::uint64_t bytes)
{
  return Truncate(file, bytes) || GetLastError() != ERROR_DISK_FULL;
}

void
Preallocate(int /*file*/, std::uint64_t /*bytes*/)
{}

bool
MayWrite(const std::filesystem::path & path)
{
  constexpr int writing = 2;
  return _waccess(path.c_str(), writing) == 0;
}

bool
NameMatches(const std::string & pattern, const std::string & name)
{
  return PathMatchSpecA(name.c_str(), pattern.c_str()) != 0;
}

std::filesystem::path
PathOfProgram()
{
  std::wstring path(32768, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
  return path;
}

bool
StderrIsTerminal()
{
  return _isatty(_fileno(stderr)) != 0;
}

int
SilenceStderr()
{
  const int saved = _dup(_fileno(stderr));
  RestoreStderr(_open("NUL", _O_WRONLY));
  return saved;
}

void
RestoreStderr(int saved)
{
  _dup2(saved, _fileno(stderr));
  _close(saved);
}

void
OnInterrupt(const std::function<void()> & first, const std::function<void()> & last)
{
  static const auto       calls = std::pair(first, last);
  static std::atomic<int> count{ 0 };
  // Windows calls this on a new thread each time.
  const PHANDLER_ROUTINE handler = [](DWORD) -> BOOL {
    if (count++ == 0)
    {
      calls.first();
      Sleep(2000);
    }
    calls.second();
    return TRUE;
  };
  SetConsoleCtrlHandler(handler, TRUE);
}
} // namespace cudamicroscopy::platform
#endif
