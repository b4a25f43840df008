// A temporary directory that goes with its owner.
#pragma once

#include <filesystem>

#include "common/pipeline.h"

namespace gstcl {

class Scratch {
 public:
  Scratch() {
    GError* error = nullptr;
    const Owned<gchar> made(g_dir_make_tmp("gst-opencl-XXXXXX", &error));
    throw_if(error);
    directory_ = made.get();
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(directory_, ignored);
  }

  std::string path(const std::string& name = "") const { return directory_ / name; }

 private:
  std::filesystem::path directory_;
};

}  // namespace gstcl
