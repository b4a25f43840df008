#include "server.h"

#include <fcntl.h>
#include <gio/gunixfdmessage.h>
#include <gio/gunixsocketaddress.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <memory>

#include "failure.h"

namespace worker {
namespace {

// Beyond this the oldest is dropped, so stalled clients cannot use up the descriptors.
constexpr size_t kMaxSilentClients = 256;

GSocket* new_socket() {
  g_autoptr(GError) error = nullptr;
  GSocket* socket = g_socket_new(G_SOCKET_FAMILY_UNIX, G_SOCKET_TYPE_SEQPACKET, G_SOCKET_PROTOCOL_DEFAULT, &error);
  if (!socket) fail(error->message);
  g_socket_set_blocking(socket, FALSE);
  return socket;
}

void remove_if_stale(const std::string& path, GSocketAddress* address) {
  const std::filesystem::file_status status = std::filesystem::symlink_status(path);
  if (!exists(status)) return;
  if (!is_socket(status)) fail(path + " exists and is not a socket");
  g_autoptr(GSocket) probe = new_socket();
  g_autoptr(GError) error = nullptr;
  g_socket_connect(probe, address, nullptr, &error);
  if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED)) fail(path + " is in use by another process");
  if (unlink(path.c_str()) != 0) fail_with_errno("Cannot remove the stale socket " + path);
}

GSocket* listen_at(const std::string& path) {
  if (path.size() > kMaxSocketPath) {
    fail("The path " + path + " is longer than " + std::to_string(kMaxSocketPath) + " bytes");
  }
  // Of two workers that start together, one would take the other's socket for stale between its bind and its listen.
  const g_autofree gchar* parent = g_path_get_dirname(path.c_str());
  const int directory = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (directory < 0) fail_with_errno(std::string("Cannot open ") + parent);
  const std::unique_ptr<const int, void (*)(const int*)> unlock(&directory, [](const int* held) { close(*held); });
  if (flock(directory, LOCK_EX) != 0) fail_with_errno(std::string("Cannot lock ") + parent);

  g_autoptr(GSocketAddress) address = g_unix_socket_address_new(path.c_str());
  remove_if_stale(path, address);
  g_autoptr(GSocket) socket = new_socket();
  g_autoptr(GError) error = nullptr;
  if (!g_socket_bind(socket, address, FALSE, &error)) fail("Cannot create " + path + ": " + error->message);
  if (chmod(path.c_str(), S_IRUSR | S_IWUSR) != 0) fail_with_errno("Cannot restrict " + path);
  g_socket_set_listen_backlog(socket, kMaxSilentClients);
  if (!g_socket_listen(socket, &error)) fail(error->message);
  return g_steal_pointer(&socket);
}

// The file's mode keeps others out too, but not root, and it can be changed.
bool is_from_owner(GSocket* socket) {
  g_autoptr(GCredentials) peer = g_socket_get_credentials(socket, nullptr);
  return peer && g_credentials_get_unix_user(peer, nullptr) == geteuid();
}

}  // namespace

Server::Server(std::string path, Handler handler) : path_(std::move(path)), handler_(std::move(handler)) {
  g_autoptr(GSocket) socket = listen_at(path_);
  service_ = g_socket_service_new();
  g_socket_listener_add_socket(G_SOCKET_LISTENER(service_), socket, nullptr, nullptr);
  g_signal_connect(service_, "incoming", G_CALLBACK(on_connection), this);
}

Server::~Server() {
  unlink(path_.c_str());
  while (!silent_.empty()) hang_up(silent_.begin());
  g_socket_service_stop(service_);
  g_socket_listener_close(G_SOCKET_LISTENER(service_));
  g_object_unref(service_);
}

gboolean Server::on_connection(GSocketService*, GSocketConnection* connection, GObject*, Server* self) {
  GSocket* socket = g_socket_connection_get_socket(connection);
  if (!is_from_owner(socket)) return TRUE;
  if (self->silent_.size() == kMaxSilentClients) self->hang_up(self->silent_.begin());
  g_socket_set_blocking(socket, FALSE);
  GSource* watch = g_socket_create_source(socket, G_IO_IN, nullptr);
  g_source_set_callback(watch, G_SOURCE_FUNC(on_request), self, nullptr);
  g_source_attach(watch, nullptr);
  self->silent_.push_back({g_object_ref(connection), watch});
  return TRUE;
}

gboolean Server::on_request(GSocket* socket, GIOCondition, Server* self) {
  Reply reply{};
  try {
    reply = self->answer(socket);
  } catch (const std::exception& failure) {
    g_strlcpy(reply.text, failure.what(), sizeof reply.text);
  }
  // This fails only if the client has gone.
  g_socket_send(socket, reinterpret_cast<const gchar*>(&reply), sizeof reply, nullptr, nullptr);
  self->hang_up(std::find_if(self->silent_.begin(), self->silent_.end(),
                             [](const Client& client) { return client.watch == g_main_current_source(); }));
  return G_SOURCE_REMOVE;
}

Reply Server::answer(GSocket* socket) const {
  char text[kMaxText];
  GInputVector vector{text, sizeof text};
  g_autofree GSocketControlMessage** attached = nullptr;
  int count = 0;
  const gssize length =
      g_socket_receive_message(socket, nullptr, &vector, 1, &attached, &count, nullptr, nullptr, nullptr);

  // The list closes its descriptors, however many came.
  g_autoptr(GUnixFDList) descriptors = nullptr;
  for (int i = 0; i < count; ++i) {
    if (G_IS_UNIX_FD_MESSAGE(attached[i])) {
      g_set_object(&descriptors, g_unix_fd_message_get_fd_list(G_UNIX_FD_MESSAGE(attached[i])));
    }
    g_object_unref(attached[i]);
  }
  if (!descriptors || g_unix_fd_list_get_length(descriptors) != 1) fail("A request must come with one descriptor");
  if (length <= 0 || length == sizeof text || !g_utf8_validate(text, length, nullptr)) {
    fail("The caps must be text of 1 to " + std::to_string(sizeof text - 1) + " bytes");
  }
  return handler_(std::string(text, length), g_unix_fd_list_peek_fds(descriptors, nullptr)[0]);
}

void Server::hang_up(const std::deque<Client>::iterator& client) {
  g_source_destroy(client->watch);
  g_source_unref(client->watch);
  g_object_unref(client->connection);
  silent_.erase(client);
}

}  // namespace worker
