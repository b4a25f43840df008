#include "gst/cl/contents.h"

#include <cstring>

#include "gst/cl/copy_rows.h"

namespace gstcl {

void Contents::defer(std::shared_ptr<const Pending> pending) {
  const std::lock_guard lock(mutex_);
  pending_ = std::move(pending);
  failed_write_ = nullptr;
  block_.reset();
}

std::shared_ptr<const Pending> Contents::pending() {
  const std::lock_guard lock(mutex_);
  return pending_;
}

BlockRef Contents::block() {
  const std::lock_guard lock(mutex_);
  if (write_maps_ > 0) return nullptr;
  materialise_locked();
  return block_;
}

BlockRef Contents::own_block() {
  const std::lock_guard lock(mutex_);
  if (write_maps_ > 0) return nullptr;
  materialise_locked();
  if (shares_block_locked()) {
    const int track = block_->track().value_or(0);
    BlockRef copy = pool_->acquire_for_track(track);
    copy_rows(*block_, {0, copy->size()}, *copy, {0, copy->size()}, copy->size(), 1, track);
    block_ = std::move(copy);
  }
  return block_;
}

void Contents::deliver() {
  const BlockRef ready = block();
  const std::optional<int> track = ready ? ready->track() : std::nullopt;
  if (!track) return;
  if (pool_->is_read_on_host) ready->start_download();
  context()->tracks[*track].flush();
}

template <class Body>
void Contents::write_locked(const Body& body) {
  try {
    body();
  } catch (const std::exception&) {
    failed_write_ = std::current_exception();
    throw;
  }
}

uint8_t* Contents::map(bool for_writing) {
  std::unique_lock lock(mutex_);
  if (write_maps_ > 0) {
    write_maps_ += for_writing;
    return writable_;
  }
  if (pending_ || block_) pool_->is_read_on_host = true;
  if (!for_writing) {
    materialise_locked();
    const BlockRef block = block_;
    lock.unlock();
    const uint8_t* const bytes = block->read_on_host();
    block->report_arrival(Side::host);
    return const_cast<uint8_t*>(bytes);
  }
  write_locked([&] {
    materialise_locked();
    if (shares_block_locked()) {
      const uint8_t* const bytes = block_->read_on_host();
      block_->report_arrival(Side::host);
      block_ = host_copy_of(bytes);
    }
    writable_ = block_->begin_host_write();
  });
  block_->report_arrival(Side::host);
  write_maps_ = 1;
  return writable_;
}

void Contents::unmap(bool was_for_writing) {
  const std::lock_guard lock(mutex_);
  if (was_for_writing && write_maps_ > 0 && --write_maps_ == 0) write_locked([&] { block_->end_host_write(); });
}

void Contents::copy_from(Contents& other) {
  const std::scoped_lock lock(mutex_, other.mutex_);
  other.materialise_locked();
  block_ = other.write_maps_ > 0 ? host_copy_of(other.writable_) : other.block_;
}

void Contents::clear() { defer(nullptr); }

void Contents::materialise_locked() {
  if (failed_write_) std::rethrow_exception(failed_write_);
  if (block_) return;
  BlockRef block = pending_ ? pool_->acquire_for_track(pending_->track()) : pool_->acquire_for_host();
  if (pending_) pending_->evaluate(block);
  pending_.reset();
  block_ = std::move(block);
}

BlockRef Contents::host_copy_of(const uint8_t* bytes) {
  BlockRef copy = pool_->acquire_for_host();
  std::memcpy(copy->begin_host_write(), bytes, copy->size());
  copy->end_host_write();
  return copy;
}

}  // namespace gstcl
