// gst-cl-worker: keeps a pipeline ready for short-lived processes, so that they never pay for an OpenCL context.
#include <glib-unix.h>

#include <csignal>
#include <iostream>
#include <optional>

#include "processor.h"
#include "server.h"

namespace worker {
namespace {

gboolean quit(gpointer loop) {
  g_main_loop_quit(static_cast<GMainLoop*>(loop));
  return G_SOURCE_CONTINUE;
}

void serve(const std::string& path, const std::string& line) {
  g_autoptr(GMainLoop) loop = g_main_loop_new(nullptr, FALSE);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) g_unix_signal_add(signal, quit, loop);

  // The socket comes first: a second worker then fails at once, and early clients wait their turn.
  std::optional<Processor> processor;
  const Server server(path, [&](const std::string& caps, int memory) { return processor->process(caps, memory); });
  gst_init(nullptr, nullptr);
  gst_cl_register_elements(nullptr);
  processor.emplace(line);
  std::cout << "Serving " << path << " on " << processor->device_name() << std::endl;
  g_main_loop_run(loop);
}

}  // namespace
}  // namespace worker

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "Usage: gst-cl-worker SOCKET 'LAUNCH LINE'\n";
    return 2;
  }
  try {
    worker::serve(argv[1], argv[2]);
  } catch (const std::exception& failure) {
    std::cerr << "gst-cl-worker: " << failure.what() << '\n';
    return 1;
  }
}
