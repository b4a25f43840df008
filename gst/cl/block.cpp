#include "gst/cl/block.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "gst/base/arithmetic.h"
#include "gst/base/log.h"

namespace gstcl {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;

// A kernel on the CPU works on many rows at once, each on a small page of its own, and so outruns the TLB.
cl::Buffer buffer_on_huge_pages(const Context& context, size_t size, const void* contents) {
  std::unique_ptr<void, decltype(&free)> pages(std::aligned_alloc(kHugePage, round_up(size, kHugePage)), free);
  if (!pages) throw cl::Error(CL_OUT_OF_HOST_MEMORY, "aligned_alloc");
  madvise(pages.get(), round_up(size, kHugePage), MADV_HUGEPAGE);
  if (contents) std::memcpy(pages.get(), contents, size);
  cl::Buffer buffer(context.device->context, CL_MEM_USE_HOST_PTR, size, pages.get());
  buffer.setDestructorCallback([](cl_mem, void* memory) { free(memory); }, pages.get());
  std::ignore = pages.release();
  return buffer;
}

cl::Buffer allocate(const Context& context, size_t size, const void* contents) {
  const DeviceInfo& device = context.device->info;
  if (size > device.max_allocation) {
    throw Error(GST_RESOURCE_ERROR_NO_SPACE_LEFT, join("A buffer of ", size, " bytes is needed, but ", device.name,
                                                       " allocates at most ", device.max_allocation));
  }
  if (context.unified_memory && device.is_cpu && size >= kHugePage)
    return buffer_on_huge_pages(context, size, contents);
  const cl_mem_flags flags =
      (contents ? CL_MEM_COPY_HOST_PTR : 0) | (context.unified_memory ? CL_MEM_ALLOC_HOST_PTR : 0);
  return {context.device->context, CL_MEM_READ_WRITE | flags, size, const_cast<void*>(contents)};
}

}  // namespace

void WaitList::add(const Fence& fence) {
  if (!fence.event() || fence.queue == queue_) return;
  check(clFlush(fence.queue), "clFlush");
  events_.push_back(fence.event);
}

Block::Block(ContextRef context, size_t size, const void* contents)
    : context_(std::move(context)),
      size_(size),
      buffer_(allocate(*context_, size, contents)),
      host_is_stale_(contents) {}

Block::~Block() {
  // Not every driver keeps memory alive for a transfer that names it only by its address.
  if (transfer_()) clWaitForEvents(1, &transfer_());
  cl::Event unmapped;
  if (host_ && clEnqueueUnmapMemObject(context_->upload(), pinned_() ? pinned_() : buffer_(), host_, 0, nullptr,
                                       &unmapped()) == CL_SUCCESS) {
    clWaitForEvents(1, &unmapped());
  }
}

cl_mem Block::before_read(WaitList& waits) {
  const std::lock_guard lock(mutex_);
  upload_locked();
  waits.add(writer_);
  return buffer_();
}

cl_mem Block::before_write(WaitList& waits) {
  const std::lock_guard lock(mutex_);
  unmap_locked();
  wait_for_users_locked(waits);
  return buffer_();
}

void Block::after_read(const Fence& launch) {
  const std::lock_guard lock(mutex_);
  std::erase_if(readers_, [&](const Fence& reader) { return reader.queue == launch.queue; });
  readers_.push_back(launch);
}

void Block::after_write(const Fence& launch) {
  const std::lock_guard lock(mutex_);
  writer_ = launch;
  readers_.clear();
  host_is_stale_ = true;
  device_is_stale_ = false;
}

void Block::start_upload() {
  const std::lock_guard lock(mutex_);
  upload_locked();
}

void Block::start_download() {
  const std::lock_guard lock(mutex_);
  download_locked();
}

const uint8_t* Block::read_on_host() {
  std::unique_lock lock(mutex_);
  was_read_on_host_ = true;
  download_locked();
  return wait_for_host_view(lock);
}

uint8_t* Block::begin_host_write() {
  std::unique_lock lock(mutex_);
  was_read_on_host_ |= host_is_stale_;
  if (context_->unified_memory) {
    unmap_locked();
    WaitList waits(context_->upload);
    wait_for_users_locked(waits);
    map_locked(context_->upload, CL_MAP_READ | CL_MAP_WRITE, waits);
  } else {
    download_locked();
  }
  return wait_for_host_view(lock);
}

void Block::end_host_write() {
  const std::lock_guard lock(mutex_);
  unmap_locked();
  device_is_stale_ = !context_->unified_memory;
}

bool Block::discard() {
  const std::lock_guard lock(mutex_);
  host_is_stale_ = device_is_stale_ = false;
  return std::exchange(was_read_on_host_, false);
}

void Block::upload_locked() {
  if (!device_is_stale_) return;
  WaitList waits(context_->upload);
  wait_for_users_locked(waits);
  GST_LOG("upload of %zu bytes", size_);
  context_->upload.enqueueWriteBuffer(buffer_, CL_FALSE, 0, size_, host_, waits.events(), &transfer_);
  writer_ = {transfer_, context_->upload()};
  readers_.clear();
  device_is_stale_ = false;
  context_->upload.flush();
}

void Block::download_locked() {
  if (!context_->unified_memory) pin_locked();
  if (host_ && !host_is_stale_) return;
  WaitList waits(context_->download);
  waits.add(writer_);
  if (context_->unified_memory) {
    map_locked(context_->download, CL_MAP_READ, waits);
  } else {
    GST_LOG("download of %zu bytes", size_);
    context_->download.enqueueReadBuffer(buffer_, CL_FALSE, 0, size_, host_, waits.events(), &transfer_);
    host_is_stale_ = false;
  }
  readers_.push_back({transfer_, context_->download()});
  context_->download.flush();
}

void Block::map_locked(const cl::CommandQueue& queue, cl_map_flags flags, const WaitList& waits) {
  host_ = static_cast<uint8_t*>(queue.enqueueMapBuffer(buffer_, CL_FALSE, flags, 0, size_, waits.events(), &transfer_));
  host_is_stale_ = false;
}

void Block::unmap_locked() {
  if (!context_->unified_memory || !host_) return;
  WaitList waits(context_->upload);
  wait_for_users_locked(waits);
  context_->upload.enqueueUnmapMemObject(buffer_, host_, waits.events(), &transfer_);
  host_ = nullptr;
  writer_ = {transfer_, context_->upload()};
  readers_.clear();
}

void Block::pin_locked() {
  if (host_) return;
  pinned_ = cl::Buffer(context_->device->context, CL_MEM_ALLOC_HOST_PTR, size_);
  host_ =
      static_cast<uint8_t*>(context_->upload.enqueueMapBuffer(pinned_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size_));
}

void Block::wait_for_users_locked(WaitList& waits) const {
  waits.add(writer_);
  for (const Fence& reader : readers_) waits.add(reader);
}

uint8_t* Block::wait_for_host_view(std::unique_lock<std::mutex>& lock) {
  const cl::Event transfer = transfer_;
  uint8_t* const host = host_;
  lock.unlock();
  if (transfer()) transfer.wait();
  return host;
}

BlockRef BlockPool::acquire(Writer writer) {
  // The host takes turns among a few blocks, so that it fills one while the device still reads another.
  // The device takes the newest, which may still be in its cache.
  constexpr size_t kHostTurns = 3;
  std::unique_ptr<Block> block;
  {
    const std::lock_guard lock(mutex_);
    if (writer == Writer::host && free_.size() >= kHostTurns) {
      block = std::move(free_.front());
      free_.pop_front();
    } else if (writer == Writer::device && !free_.empty()) {
      block = std::move(free_.back());
      free_.pop_back();
    }
  }
  if (!block) block = std::make_unique<Block>(context_, block_size_);
  return {block.release(), [home = weak_from_this()](Block* released) {
            std::unique_ptr<Block> owner(released);
            if (const std::shared_ptr<BlockPool> pool = home.lock()) {
              pool->is_read_on_host = owner->discard();
              const std::lock_guard lock(pool->mutex_);
              pool->free_.push_back(std::move(owner));
            }
          }};
}

}  // namespace gstcl
