// SPDX-License-Identifier: Apache-2.0
#ifndef _WIN32
#  include "io/Platform.h"

#  include <csignal>
#  include <fcntl.h>
#  include <fnmatch.h>
#  include <sys/stat.h>
#  include <thread>
#  include <unistd.h>

namespace cudamicroscopy::platform
{
int
Open(const std::filesystem::path & path, bool forWriting)
{
  return open(path.c_str(), (forWriting ? O_RDWR | O_CREAT : O_RDONLY) | O_CLOEXEC, 0666);
}

int
OpenScratch(const std::filesystem::path & folder)
{
  std::string name = (folder / "cuda-microscopy-XXXXXX").string();
  const int   file = mkostemp(name.data(), O_CLOEXEC);
  unlink(name.c_str());
  return file;
}

std::pair<int, std::uint64_t>
Reopen(std::FILE * stream)
{
  return { fcntl(fileno(stream), F_DUPFD_CLOEXEC, 0), ftello(stream) };
}

void
Close(int file)
{
  close(file);
}

std::string
PathOf(int file)
{
  return "/proc/self/fd/" + std::to_string(file);
}

std::int64_t
SizeOf(int file)
{
  struct stat status
  {};
  return fstat(file, &status) == 0 ? status.st_size : -1;
}

std::int64_t
ReadAt(int file, std::uint64_t offset, std::size_t bytes, char * data)
{
  return pread(file, data, bytes, static_cast<off_t>(offset));
}

std::int64_t
WriteAt(int file, std::uint64_t offset, std::size_t bytes, const char * data)
{
  return pwrite(file, data, bytes, static_cast<off_t>(offset));
}

bool
Truncate(int file, std::uint64_t bytes)
{
  return ftruncate(file, static_cast<off_t>(bytes)) == 0;
}

bool
Reserve(int file, std::uint64_t bytes)
{
  const int failure = posix_fallocate(file, 0, static_cast<off_t>(bytes));
  return failure != ENOSPC && failure != EDQUOT && failure != EFBIG;
}

void
Preallocate([[maybe_unused]] int file, [[maybe_unused]] std::uint64_t bytes)
{
#  ifdef __linux__
  fallocate(file, FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(bytes));
#  endif
}

bool
MayWrite(const std::filesystem::path & path)
{
  return access(path.c_str(), W_OK) == 0;
}

bool
NameMatches(const std::string & pattern, const std::string & name)
{
  return fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
}

std::filesystem::path
PathOfProgram()
{
  return std::filesystem::canonical("/proc/self/exe");
}

bool
StderrIsTerminal()
{
  return isatty(STDERR_FILENO) != 0;
}

int
SilenceStderr()
{
  const int saved = dup(STDERR_FILENO);
  RestoreStderr(open("/dev/null", O_WRONLY));
  return saved;
}

void
RestoreStderr(int saved)
{
  dup2(saved, STDERR_FILENO);
  close(saved);
}

void
OnInterrupt(const std::function<void()> & first, const std::function<void()> & last)
{
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);

  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  struct sigaction hangUp
  {};
  sigaction(SIGHUP, nullptr, &hangUp);
  if (hangUp.sa_handler != SIG_IGN) // as under nohup
  {
    sigaddset(&signals, SIGHUP);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([=] {
    int number = 0;
    sigwait(&signals, &number);
    first();
    const timespec patience{ 2, 0 };
    sigtimedwait(&signals, nullptr, &patience);
    last();
  }).detach();
}
} // namespace cudamicroscopy::platform
#endif
