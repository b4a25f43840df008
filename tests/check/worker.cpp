// The resident worker of examples/worker, with its own client and with clients that misbehave.
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <fstream>
#include <future>

#include "examples/worker/protocol.h"
#include "tests/check/support/filtering.h"
#include "tests/check/support/program_output.h"

namespace gstcl::test {
namespace {

namespace fs = std::filesystem;

const std::string kGreyCaps = "video/x-raw,format=GRAY8,width=64,height=32";
constexpr size_t kGreyBytes = 64 * 32;

struct Descriptor {
  explicit Descriptor(int number) : number(number) { CHECK(number >= 0, g_strerror(errno)); }
  Descriptor(const Descriptor&) = delete;
  ~Descriptor() { close(number); }
  const int number;
};

struct Memory : Descriptor {
  explicit Memory(size_t bytes, int seals = F_SEAL_SHRINK) : Descriptor(memfd_create("frame", MFD_ALLOW_SEALING)) {
    CHECK(ftruncate(number, bytes) == 0 && fcntl(number, F_ADD_SEALS, seals) == 0);
  }
};

struct Socket : Descriptor {
  // `attach` is connect() or bind().
  explicit Socket(const std::string& path, int (*attach)(int, const sockaddr*, socklen_t) = connect)
      : Descriptor(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0)) {
    sockaddr_un address{AF_UNIX, {}};
    g_strlcpy(address.sun_path, path.c_str(), sizeof address.sun_path);
    CHECK(attach(number, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0, g_strerror(errno));
  }

  void send(std::string text, const std::vector<int>& descriptors) const {
    const size_t bytes = descriptors.size() * sizeof(int);
    std::vector<char> control(CMSG_SPACE(bytes));
    iovec vector{text.data(), text.size()};
    const msghdr message{nullptr, 0, &vector, 1, control.data(), bytes ? control.size() : 0, 0};
    const cmsghdr header{CMSG_LEN(bytes), SOL_SOCKET, SCM_RIGHTS};
    std::memcpy(control.data(), &header, sizeof header);
    std::ranges::copy(descriptors, reinterpret_cast<int*>(control.data() + CMSG_LEN(0)));
    sendmsg(number, &message, MSG_NOSIGNAL);
  }

  // Has neither a result nor text if the worker hung up.
  [[nodiscard]] worker::Reply reply() const {
    worker::Reply received{};
    recv(number, &received, sizeof received, 0);
    return received;
  }
};

struct Served {
  explicit Served(std::string chain = kBlur) : line(std::move(chain)) {}

  // Through the real client, against the same elements in this process.
  template <class Frame>
  void check_serves(const Frame& frame, const Picture& expected) const {
    TempDir files;
    const std::string input = files.write("in put", bytes_of(pack(frame).get()));
    const std::string printed =
        check_program({kWorkerClientProgram, socket, frame.caps(), input, files.path("out")}, 0, {});
    check_same(unpack(buffer_of(read_file(files.path("out"))).get(), printed.substr(printed.find("video/"))), expected);
  }
  void check_serves() {
    const Picture picture("GRAY8", kSmall, noise, ++seed);
    check_serves(picture, filter(direct, picture));
  }

  void check_refuses(const std::string& text, const std::vector<int>& descriptors, const std::string& cause) {
    const Case label(text.substr(0, 80));
    const Socket client(socket);
    client.send(text, descriptors);
    const worker::Reply reply = client.reply();
    CHECK_EQ(reply.result_bytes, 0);
    check_mentions(reply.text, {cause});
    check_serves();
  }

  // The last client may have its reply before the worker has hung up.
  void check_holds_at_most(int clients) const {
    int connections = -1;  // less the listener
    std::ifstream table("/proc/net/unix");
    for (std::string row; std::getline(table, row);) connections += row.ends_with(socket);
    CHECK(connections >= 0 && connections <= clients, connections);
    for (const fs::directory_entry& link : fs::directory_iterator(join("/proc/", worker.pid(), "/fd"))) {
      std::error_code closed;
      CHECK(!fs::read_symlink(link, closed).string().starts_with("/memfd:frame"));
    }
  }

  const TempDir dir;
  const std::string socket = dir.path("socket"), line;
  Worker worker{socket, line};
  Harness direct{line};
  unsigned seed = 0;
};

TEST(gives_each_of_many_clients_its_own_result) {
  Served served;
  std::vector<std::pair<Picture, Picture>> jobs;
  for (int i = 0; i < 8; ++i) {
    const Picture picture(i % 2 ? "GRAY8" : "RGBx", {60 + i / 4, 35}, noise, i);
    jobs.emplace_back(picture, filter(served.direct, picture));
  }
  std::vector<std::future<void>> clients;
  clients.reserve(jobs.size());
  for (const auto& job : jobs) {
    clients.push_back(std::async(std::launch::async, [&] { served.check_serves(job.first, job.second); }));
  }
  for (auto& client : clients) client.get();
}

TEST(a_result_may_be_larger_than_its_frame) {
  Served served(camera_chain());
  const Mosaic frame = footage(1)[0];
  served.check_serves(frame, filter(served.direct, frame));
}

TEST(a_bad_request_gets_its_cause_and_harms_nobody) {
  Served served("queue ! " + kBlur);
  const Memory frame(kGreyBytes), unsealed(kGreyBytes, 0), read_only(kGreyBytes, F_SEAL_SHRINK | F_SEAL_WRITE);
  const Memory empty(0), huge(worker::kMaxFrameBytes + 1);
  const Descriptor file(open("/proc/self/exe", O_RDONLY));
  served.check_refuses(kGreyCaps, {}, "one descriptor");
  served.check_refuses(kGreyCaps, std::vector(50, frame.number), "one descriptor");
  served.check_refuses(kGreyCaps, {unsealed.number}, "sealed");
  served.check_refuses(kGreyCaps, {file.number}, "memfd");
  served.check_refuses(kGreyCaps, {read_only.number}, "does not take the result");
  served.check_refuses(kGreyCaps, {empty.number}, "0 bytes cannot hold a frame of 64x32");
  served.check_refuses(kGreyCaps, {huge.number}, "more than 268435456 bytes");
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"\xff\xfe\x01", "must be text"},
           {std::string(5000, 'x'), "must be text"},
           {"=,(;", "not caps"},
           {"video/x-raw,format=GRAY8,width=-64,height=32", "not caps"},
           {kGreyCaps + ",colorimetry={bt601,bt709}", "choice"},
           {"video/x-raw,format=GRAY8,width=32768,height=32768", "cannot hold"},
           {"video/x-raw,format=NONE,width=64,height=32", "does not take"},
           {"video/x-raw,width=64,height=32", "not caps"},
           {"audio/x-raw,format=S8,width=64,height=32", "does not take"},
           {kGreyCaps + ",interlace-mode=alternate", "alternate"},
           {"video/x-raw,format=RGBx,width=64,height=32", "2048"},
       }) {
    served.check_refuses(text, {frame.number}, cause);
  }
  served.check_holds_at_most(1);
}

TEST(clients_that_stall_or_die_hold_up_nobody) {
  Served served;
  std::deque<Socket> stalled;
  for (int i = 0; i < 400; ++i) stalled.emplace_back(served.socket);
  const Memory frame(kGreyBytes);
  stalled.back().send(kGreyCaps, {frame.number});  // and never reads the reply
  served.check_serves();
  served.check_holds_at_most(256);

  stalled.clear();
  for (int i = 0; i < 20; ++i) Socket(served.socket).send(kGreyCaps, {Memory(kGreyBytes).number});
  served.check_serves();
  served.check_serves();
  served.check_holds_at_most(1);
}

TEST(only_its_owner_is_served) {
  Served served;
  CHECK(fs::status(served.socket).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  // Only root can act as another user.
  if (geteuid() != 0) return;
  for (const std::string& path : {served.dir.path(), served.socket}) fs::permissions(path, fs::perms::all);
  constexpr uid_t kNobody = 65534;
  CHECK(seteuid(kNobody) == 0);
  const Socket stranger(served.socket), strange_worker(served.dir.path("strange"), bind);
  listen(strange_worker.number, 1);
  CHECK(seteuid(0) == 0);

  stranger.send(kGreyCaps, {Memory(kGreyBytes).number});
  const worker::Reply reply = stranger.reply();
  CHECK(reply.result_bytes == 0 && reply.text[0] == '\0', reply.text);
  served.check_serves();
  check_program({kWorkerClientProgram, served.dir.path("strange"), kGreyCaps, "/proc/self/exe", "/dev/null"}, 1,
                {"another user"});
}

TEST(replaces_a_stale_socket_and_nothing_else) {
  Served served;
  check_program({kWorkerProgram, served.socket, kBlur}, 1, {served.socket, "in use"});
  served.check_serves();
  TempDir dir;
  check_program({kWorkerProgram, dir.write("file", "precious"), kBlur}, 1, {"not a socket"});
  CHECK_EQ(read_file(dir.path("file")).size(), 8);

  check_program({kWorkerClientProgram, served.socket, kGreyCaps, dir.path(), dir.path("out")}, 1, {"regular file"});

  served.worker.stop(SIGKILL);
  check_program({kWorkerClientProgram, served.socket, kGreyCaps, dir.path("file"), dir.path("out")}, 1,
                {"Cannot reach", served.socket});
  Worker successor(served.socket, kBlur);
  served.check_serves();
  CHECK_EQ(successor.stop(SIGTERM), 0);
  CHECK(fs::is_empty(served.dir.path()));
}

TEST(the_launch_line_may_choose_the_device) {
  const ScopedEnv wrong_default("GST_CL_DEVICE", "abacus");
  Served(kBlur + " device=0").check_serves();
}

TEST(a_bad_start_names_its_cause_and_leaves_no_socket) {
  const TempDir dir;
  check_program({kWorkerProgram, dir.path("socket"), "clabacus"}, 1, {"clabacus"});
  check_program({kWorkerProgram, dir.path("socket"), "clgaussian device=abacus"}, 1, {"abacus"});
  check_program({kWorkerProgram, dir.path("socket"), "identity"}, 1, {"no OpenCL element"});
  check_program({kWorkerProgram, dir.path(std::string(108, 'x')), kBlur}, 1, {"longer than 107"});
  CHECK(fs::is_empty(dir.path()));
}

}  // namespace
}  // namespace gstcl::test
