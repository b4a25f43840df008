// For LD_PRELOAD: half-way through a write to GST_CL_CACHE_DIR the disk is full, or with DISK_FAULT=kill the process
// dies.

#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" ssize_t write(int descriptor, const void* data, size_t size) {
  std::error_code ignored;
  const std::string path = std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor), ignored);
  const char *cache = getenv("GST_CL_CACHE_DIR"), *fault = getenv("DISK_FAULT");
  const bool strikes = cache && path.starts_with(cache);
  const ssize_t written = syscall(SYS_write, descriptor, data, strikes ? size / 2 : size);
  if (!strikes) return written;
  if (fault && std::string_view(fault) == "kill") raise(SIGKILL);
  errno = ENOSPC;
  return -1;
}
