// Stands in front of GLib and GStreamer, whose futexes and atomics ThreadSanitizer cannot see, and tells it the order
// that each call establishes. OpenCL needs none of this while the driver waits through pthreads, as PoCL does.
#include <dlfcn.h>
#include <gst/gst.h>

#include <mutex>
#include <utility>

// Weak, since Meson's probes link this library without the runtime.
extern "C" [[gnu::weak]] void __tsan_acquire(const volatile void* address);
extern "C" [[gnu::weak]] void __tsan_release(const volatile void* address);

namespace {

// With no guard variable, which would order the threads that pass it.
template <auto* kStandIn>
auto* real(const char* name) {
  static void* found = nullptr;
  if (!__atomic_load_n(&found, __ATOMIC_RELAXED)) __atomic_store_n(&found, dlsym(RTLD_NEXT, name), __ATOMIC_RELAXED);
  return reinterpret_cast<decltype(kStandIn)>(__atomic_load_n(&found, __ATOMIC_RELAXED));
}

template <class Result>
Result acquired_if(Result result, const volatile void* address) {
  if (result) __tsan_acquire(address);
  return result;
}

// Drops a reference here unless it is the last, so that the finaliser comes after every other holder.
template <class Count>
bool drops_spare_reference(Count* count) {
  __tsan_release(count);
  for (Count seen = __atomic_load_n(count, __ATOMIC_ACQUIRE); seen > 1;) {
    if (__atomic_compare_exchange_n(count, &seen, seen - 1, true, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) return true;
  }
  __tsan_acquire(count);
  return false;
}

// A buffer lets go of its memories inside GStreamer, where no call can be caught.
void for_each_memory(GstMiniObject* object, void (*annotate)(const volatile void*)) {
  if (!GST_IS_BUFFER(object)) return;
  GstBuffer* buffer = GST_BUFFER_CAST(object);
  for (guint i = 0; i < gst_buffer_n_memory(buffer); ++i) {
    GstMemory* memory = gst_buffer_peek_memory(buffer, i);
    annotate(&(memory->parent ? memory->parent : memory)->mini_object.refcount);
  }
}

// Does nothing for a block of another kind, since nothing was released at that address.
void acquire_as_mini_object(gpointer block) {
  if (block) __tsan_acquire(&static_cast<GstMiniObject*>(block)->refcount);
}

// Our pool ends in its parent's release_buffer(), which may drop the buffer, and the last holder of a memory may be
// GStreamer itself. So these stand in the two classes.
void (*real_release_buffer)(GstBufferPool*, GstBuffer*);
void release_buffer(GstBufferPool* pool, GstBuffer* buffer) {
  for_each_memory(GST_MINI_OBJECT_CAST(buffer), __tsan_release);
  real_release_buffer(pool, buffer);
}

void (*real_free_memory)(GstAllocator*, GstMemory*);
void free_memory(GstAllocator* allocator, GstMemory* memory) {
  acquire_as_mini_object(memory);
  real_free_memory(allocator, memory);
}

struct PoolFunction {
  GFunc function;
  gpointer user_data;
};

void run_pool_task(gpointer task, gpointer wrapped) {
  __tsan_acquire(task);
  const auto [function, user_data] = *static_cast<PoolFunction*>(wrapped);
  function(task, user_data);
  __tsan_release(wrapped);
}

}  // namespace

#define REAL(function) real<function>(#function)

// NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
#define LOCK(function, Lock)  \
  void function(Lock* lock) { \
    REAL(function)(lock);     \
    __tsan_acquire(lock);     \
  }
#define TRY_LOCK(function, Lock) \
  gboolean function(Lock* lock) { return acquired_if(REAL(function)(lock), lock); }
#define UNLOCK(function, Lock) \
  void function(Lock* lock) {  \
    __tsan_release(lock);      \
    REAL(function)(lock);      \
  }

LOCK(g_mutex_lock, GMutex)
TRY_LOCK(g_mutex_trylock, GMutex)
UNLOCK(g_mutex_unlock, GMutex)
LOCK(g_rec_mutex_lock, GRecMutex)
TRY_LOCK(g_rec_mutex_trylock, GRecMutex)
UNLOCK(g_rec_mutex_unlock, GRecMutex)
// NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)

void g_cond_wait(GCond* cond, GMutex* mutex) {
  __tsan_release(mutex);
  REAL(g_cond_wait)(cond, mutex);
  __tsan_acquire(mutex);
}

gboolean g_cond_wait_until(GCond* cond, GMutex* mutex, gint64 end_time) {
  __tsan_release(mutex);
  const gboolean was_signalled = REAL(g_cond_wait_until)(cond, mutex, end_time);
  __tsan_acquire(mutex);
  return was_signalled;
}

gboolean(g_once_init_enter)(volatile void* location) {
  const gboolean is_first = REAL(g_once_init_enter)(location);
  __tsan_acquire(location);
  return is_first;
}

void(g_once_init_leave)(volatile void* location, gsize result) {
  __tsan_release(location);
  REAL(g_once_init_leave)(location, result);
}

void g_async_queue_push(GAsyncQueue* queue, gpointer data) {
  __tsan_release(queue);
  REAL(g_async_queue_push)(queue, data);
}

gpointer g_async_queue_try_pop(GAsyncQueue* queue) { return acquired_if(REAL(g_async_queue_try_pop)(queue), queue); }

gpointer g_async_queue_timeout_pop(GAsyncQueue* queue, guint64 timeout) {
  return acquired_if(REAL(g_async_queue_timeout_pop)(queue, timeout), queue);
}

GThreadPool* g_thread_pool_new(GFunc func, gpointer user_data, gint max_threads, gboolean exclusive, GError** error) {
  return REAL(g_thread_pool_new)(run_pool_task, new PoolFunction{func, user_data}, max_threads, exclusive, error);
}

gboolean g_thread_pool_push(GThreadPool* pool, gpointer data, GError** error) {
  __tsan_release(data);
  return REAL(g_thread_pool_push)(pool, data, error);
}

void g_thread_pool_free(GThreadPool* pool, gboolean immediate, gboolean wait_) {
  auto* wrapped = static_cast<PoolFunction*>(pool->user_data);
  REAL(g_thread_pool_free)(pool, immediate, wait_);
  if (!wait_) return;
  __tsan_acquire(wrapped);
  delete wrapped;
}

void g_object_unref(gpointer object) {
  if (!object || !drops_spare_reference(&static_cast<GObject*>(object)->ref_count)) REAL(g_object_unref)(object);
}

void gst_mini_object_unref(GstMiniObject* object) {
  if (object) {
    if (drops_spare_reference(&object->refcount)) return;
    for_each_memory(object, __tsan_release);
    for_each_memory(object, __tsan_acquire);
  }
  // A sample would let go of its buffer inside GStreamer.
  GstBuffer* inner = GST_IS_SAMPLE(object) ? gst_sample_get_buffer(GST_SAMPLE_CAST(object)) : nullptr;
  if (inner) gst_buffer_ref(inner);
  REAL(gst_mini_object_unref)(object);
  if (inner) gst_buffer_unref(inner);
}

gpointer g_type_class_peek_parent(gpointer own) {
  gpointer parent = REAL(g_type_class_peek_parent)(own);
  if (!real_release_buffer && g_str_equal(G_OBJECT_CLASS_NAME(own), "GstCLBufferPool"))
    real_release_buffer = std::exchange(static_cast<GstBufferPoolClass*>(parent)->release_buffer, release_buffer);
  return parent;
}

void gst_memory_init(GstMemory* mem, GstMemoryFlags flags, GstAllocator* allocator, GstMemory* parent, gsize maxsize,
                     gsize align, gsize offset, gsize size) {
  static std::once_flag once;
  if (allocator && g_strcmp0(allocator->mem_type, "CLMemory") == 0 && !real_free_memory) {
    std::call_once(once,
                   [&] { real_free_memory = std::exchange(GST_ALLOCATOR_GET_CLASS(allocator)->free, free_memory); });
  }
  REAL(gst_memory_init)(mem, flags, allocator, parent, maxsize, align, offset, size);
}

// GStreamer often drops the last reference itself, and then only the end of the object's memory can be caught.
void(g_free)(gpointer mem) {
  acquire_as_mini_object(mem);
  REAL(g_free)(mem);
}

void g_slice_free1(gsize block_size, gpointer mem_block) {
  acquire_as_mini_object(mem_block);
  REAL(g_slice_free1)(block_size, mem_block);
}
