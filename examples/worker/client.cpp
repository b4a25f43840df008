// gst-cl-worker-client: has gst-cl-worker process one raw frame. It needs only the C library, so it starts at once.
#include <err.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "protocol.h"

namespace worker {
namespace {

double now_ms() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

// The first `bytes` of `from`, or all of it if it is shorter.
bool copy(int from, int to, off_t bytes) {
  for (off_t done = 0; done < bytes;) {
    const ssize_t count = sendfile(to, from, &done, bytes - done);
    if (count <= 0) return count == 0;
  }
  return true;
}

int connect_to(const char* path) {
  if (strlen(path) > kMaxSocketPath) errx(EXIT_FAILURE, "The path %s is longer than %zu bytes", path, kMaxSocketPath);
  sockaddr_un address{AF_UNIX, {}};
  memcpy(address.sun_path, path, strlen(path) + 1);
  const int connection = socket(AF_UNIX, SOCK_SEQPACKET, 0);
  if (connect(connection, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
    err(EXIT_FAILURE, "Cannot reach a worker at %s", path);
  }
  ucred peer{};
  socklen_t length = sizeof peer;
  if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &length) != 0 || peer.uid != geteuid()) {
    errx(EXIT_FAILURE, "The worker at %s belongs to another user", path);
  }
  return connection;
}

// An application would map this memory and make its frame there.
int sealed_copy_of(const char* path) {
  const int file = open(path, O_RDONLY | O_NONBLOCK);
  struct stat status {};
  if (file < 0 || fstat(file, &status) != 0) err(EXIT_FAILURE, "Cannot open %s", path);
  if (!S_ISREG(status.st_mode)) errx(EXIT_FAILURE, "%s is not a regular file", path);
  const int memory = memfd_create("frame", MFD_ALLOW_SEALING);
  // A byte beyond the limit is enough for the worker to refuse it.
  if (!copy(file, memory, kMaxFrameBytes + 1)) err(EXIT_FAILURE, "Cannot read %s", path);
  if (fcntl(memory, F_ADD_SEALS, F_SEAL_SHRINK) != 0) err(EXIT_FAILURE, "Cannot seal the frame's memory");
  return memory;
}

Reply ask(int connection, char* caps, int memory) {
  iovec text{caps, strlen(caps)};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof memory)] = {};
  msghdr request{};
  request.msg_iov = &text;
  request.msg_iovlen = 1;
  request.msg_control = control;
  request.msg_controllen = sizeof control;
  cmsghdr* rights = CMSG_FIRSTHDR(&request);
  rights->cmsg_len = CMSG_LEN(sizeof memory);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  memcpy(CMSG_DATA(rights), &memory, sizeof memory);

  Reply reply{};
  if (sendmsg(connection, &request, MSG_NOSIGNAL) < 0 || recv(connection, &reply, sizeof reply, 0) != sizeof reply) {
    errx(EXIT_FAILURE, "The worker hung up without an answer");
  }
  reply.text[kMaxText - 1] = '\0';
  if (reply.result_bytes == 0) errx(EXIT_FAILURE, "%s", reply.text);
  return reply;
}

void save(int memory, size_t bytes, const char* path) {
  const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
  if (file < 0 || !copy(memory, file, bytes) || close(file) != 0) {
    err(EXIT_FAILURE, "Cannot write %s", path);
  }
}

}  // namespace
}  // namespace worker

int main(int argc, char** argv) {
  using namespace worker;
  enum Argument { kSocket = 1, kCaps, kInput, kOutput, kCount };
  if (argc != kCount) errx(2, "takes SOCKET CAPS INPUT OUTPUT");
  const double start = now_ms();
  const int memory = sealed_copy_of(argv[kInput]);
  const Reply reply = ask(connect_to(argv[kSocket]), argv[kCaps], memory);
  const double elapsed = now_ms() - start;
  save(memory, reply.result_bytes, argv[kOutput]);
  printf("%.3f ms: %s\n", elapsed, reply.text);
}
