// Puts guards around every buffer, and adds up their sizes.

#include "tests/layers/guards.h"

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <random>

#include "tests/layers/guarded_bytes.h"
#include "tests/layers/layer.h"

namespace gstcl::layer {
namespace {

// CL_DEVICE_MEM_BASE_ADDR_ALIGN is at least the size of a long16.
constexpr size_t kBufferAlignment = 128;

struct Buffer {
  [[nodiscard]] bool is_intact() const { return !bytes || bytes->is_intact(); }

  size_t size;
  std::unique_ptr<GuardedBytes> bytes;
};

struct State final : Guards {
  void begin(unsigned seed) override {
    const std::lock_guard lock(mutex);
    random.emplace(seed);
    has_freed_damage = false;
  }

  bool are_intact() override {
    const std::lock_guard lock(mutex);
    return !has_freed_damage &&
           std::ranges::all_of(buffers, [](const auto& entry) { return entry.second.is_intact(); });
  }

  size_t buffer_bytes() override {
    const std::lock_guard lock(mutex);
    size_t sum = 0;
    for (const auto& entry : buffers) sum += entry.second.size;
    return sum;
  }

  std::unique_ptr<GuardedBytes> guarded(size_t size) {
    const std::lock_guard lock(mutex);
    if (!random) return nullptr;
    const unsigned bits = (*random)() >> 8;
    return std::make_unique<GuardedBytes>(size, kBufferAlignment, bits % 4 != 0, bits / 4);
  }

  std::mutex mutex;  // guards all below
  std::optional<std::minstd_rand> random;
  std::map<cl_mem, Buffer> buffers;
  bool has_freed_damage = false;
};

State& state = *new State;

void forget(cl_mem handle, void*) {
  const std::lock_guard lock(state.mutex);
  state.has_freed_damage |= !state.buffers.extract(handle).mapped().is_intact();
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* error) {
  Buffer buffer = {size, flags & CL_MEM_USE_HOST_PTR ? nullptr : state.guarded(size)};
  if (buffer.bytes) {
    if (host) std::memcpy(buffer.bytes->data(), host, size);
    host = buffer.bytes->data();
    flags = (flags & ~(CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)) | CL_MEM_USE_HOST_PTR;
  }
  cl_mem handle = driver.clCreateBuffer(context, flags, size, host, error);
  if (!handle) return nullptr;
  driver.clSetMemObjectDestructorCallback(handle, forget, nullptr);
  const std::lock_guard lock(state.mutex);
  state.buffers.emplace(handle, std::move(buffer));
  return handle;
}

}  // namespace

void replace(cl_icd_dispatch& calls) { calls.clCreateBuffer = create_buffer; }

extern "C" Guards* gst_cl_guards() { return &state; }

}  // namespace gstcl::layer
