#include "tests/benchmarks/npp_api.h"

#include <dlfcn.h>

namespace gstcl::npp {

Libraries::Libraries(const std::string& directory, const std::vector<const char*>& names) {
  for (const char* name : names) {
    void* handle = dlopen(join(directory, "/lib", name, ".so").c_str(), RTLD_LAZY);
    if (!handle) throw std::runtime_error(dlerror());
    handles_.push_back(handle);
  }
}

void* Libraries::find(const std::string& name) const {
  for (void* handle : handles_) {
    if (void* address = dlsym(handle, name.c_str())) return address;
  }
  throw std::runtime_error(join("This CUDA has no ", name));
}

StreamContext Api::context_of(void* stream) const {
  const auto attribute = [&](Attribute which) {
    int value = 0;
    get_attribute(&value, which, 0);
    return value;
  };
  StreamContext context{};
  context.stream = stream;
  context.multiprocessors = attribute(kMultiprocessors);
  context.threads_per_multiprocessor = attribute(kThreadsPerMultiprocessor);
  context.threads_per_block = attribute(kThreadsPerBlock);
  context.shared_bytes_per_block = attribute(kSharedBytesPerBlock);
  context.major = attribute(kMajor);
  context.minor = attribute(kMinor);
  return context;
}

}  // namespace gstcl::npp
