// The socket and its clients. All runs in the main loop, and nothing waits for a client.
#pragma once

#include <gio/gio.h>

#include <deque>
#include <functional>
#include <string>

#include "protocol.h"

namespace worker {

class Server {
 public:
  // What it throws goes to the client.
  using Handler = std::function<Reply(const std::string& caps, int memory)>;

  // Replaces a socket that nobody listens on, and nothing else.
  Server(std::string path, Handler handler);
  Server(const Server&) = delete;
  ~Server();

 private:
  struct Client {
    GSocketConnection* connection;
    GSource* watch;
  };

  static gboolean on_connection(GSocketService*, GSocketConnection* connection, GObject*, Server* self);
  static gboolean on_request(GSocket* socket, GIOCondition, Server* self);
  Reply answer(GSocket* socket) const;
  void hang_up(const std::deque<Client>::iterator& client);

  const std::string path_;
  const Handler handler_;
  GSocketService* service_ = nullptr;
  std::deque<Client> silent_;  // those who have not asked yet, oldest first
};

}  // namespace worker
