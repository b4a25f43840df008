// Running this project's other programs from the tests and the benchmark.
#pragma once

#include <fcntl.h>
#include <glib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace gstcl {

// `path` starts at the build directory. Where the programs were copied out of that, they all lie together.
inline std::string built_file(const std::filesystem::path& path) {
  const std::filesystem::path here = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const std::filesystem::path in_build = here / "../.." / path;
  return exists(in_build) ? in_build : here / path.filename();
}

// Ends with its owner. Its standard output and its standard error are one stream.
class Process {
 public:
  explicit Process(const std::vector<std::string>& words) {
    std::vector<gchar*> arguments(words.size() + 1);
    for (size_t i = 0; i < words.size(); ++i) arguments[i] = const_cast<gchar*>(words[i].c_str());
    int ends[2] = {};
    const auto die_with_parent = [](gpointer) { prctl(PR_SET_PDEATHSIG, SIGKILL); };
    if (pipe2(ends, O_CLOEXEC) != 0 ||
        !g_spawn_async_with_fds(nullptr, arguments.data(), nullptr, G_SPAWN_DO_NOT_REAP_CHILD, die_with_parent, nullptr,
                                &pid_, -1, ends[1], ends[1], nullptr)) {
      throw std::runtime_error("Cannot start " + words.front());
    }
    close(ends[1]);
    output_ = ends[0];
  }
  Process(const Process&) = delete;
  ~Process() {
    if (pid_) stop(SIGKILL);
    close(output_);
  }

  [[nodiscard]] GPid pid() const { return pid_; }

  // Up to `last`, or to the end.
  [[nodiscard]] std::string read_until(char last = '\0') const {
    std::string text;
    for (char letter = 0; read(output_, &letter, 1) == 1 && letter != last;) text += letter;
    return text;
  }

  // Both give the exit status, or the signal negated.
  int wait() {
    int status = 0;
    waitpid(std::exchange(pid_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  }
  int stop(int signal) {
    kill(pid_, signal);
    return wait();
  }

 private:
  GPid pid_ = 0;
  int output_ = -1;
};

inline constexpr const char* kWorkerProgram = "examples/worker/gst-cl-worker";
inline constexpr const char* kWorkerClientProgram = "examples/worker/gst-cl-worker-client";

// The resident worker, once it serves.
struct Worker : Process {
  Worker(const std::string& socket, const std::string& line) : Process({built_file(kWorkerProgram), socket, line}) {
    std::string printed;
    do {
      const std::string next = read_until('\n');
      if (next.empty()) throw std::runtime_error("The worker did not start: " + printed);
      printed = next;
    } while (!printed.starts_with("Serving"));
  }
};

}  // namespace gstcl
