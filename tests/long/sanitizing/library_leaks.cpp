// Excuses what GLib, GStreamer and PoCL abandon. A suppression could only name g_malloc or the whole of PoCL, and so
// would also cover the GStreamer and OpenCL objects that this project fails to release.
#include <dlfcn.h>
#include <link.h>

#include <cstring>
#include <memory>

// Weak, since Meson's probes link this file without the runtime.
extern "C" [[gnu::weak]] size_t __asan_get_alloc_stack(void* block, void** trace, size_t size, int* thread);
extern "C" [[gnu::weak]] void __lsan_ignore_object(const void* block);
extern "C" void __sanitizer_malloc_hook(void* block, size_t size);

// Weak too, since not every program links GStreamer.
extern "C" [[gnu::weak]] void* gst_tracer_factory_get_list();

namespace {

// GLib makes this table as it is loaded, and drops it on purpose once it is full.
bool is_first_quark_table(size_t size) {
  static bool was_seen = false;
  if (size != 2048 * sizeof(char*) || was_seen) return false;
  return was_seen = true;
}

struct Origin {
  void *allocator = nullptr, *caller = nullptr;
};

Origin origin_of(void* block) {
  void* frames[2] = {};
  int thread = 0;
  if (__asan_get_alloc_stack) __asan_get_alloc_stack(block, frames, 2, &thread);
  return {frames[0], frames[1]};
}

void* const kOperatorNew = origin_of(std::make_unique<char>().get()).allocator;

// PoCL 3 leaks LLVM passes and their data. Only its compiler is in C++: its OpenCL objects come from malloc.
bool is_from_pocl_compiler(void* block) {
  const Origin origin = origin_of(block);
  dl_find_object library;
  return origin.allocator == kOperatorNew && _dl_find_object(origin.caller, &library) == 0 &&
         std::strstr(library.dlfo_link_map->l_name, "/libpocl.so");
}

}  // namespace

void __sanitizer_malloc_hook(void* block, size_t size) {
  if (is_first_quark_table(size) || is_from_pocl_compiler(block)) __lsan_ignore_object(block);
}

// GStreamer 1.22 never frees the factory of a tracer that has run.
extern "C" void gst_deinit() {
  __lsan_ignore_object(gst_tracer_factory_get_list());
  reinterpret_cast<void (*)()>(dlsym(RTLD_NEXT, "gst_deinit"))();
}
