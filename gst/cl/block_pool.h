#pragma once

#include <atomic>
#include <deque>

#include "gst/cl/block.h"

namespace gstcl {

// Recycles blocks of one size: a block returns when its last reference goes. Thread-safe.
class BlockPool : public std::enable_shared_from_this<BlockPool> {
 public:
  BlockPool(ContextRef context, size_t block_size) : context_(std::move(context)), block_size_(block_size) {}

  // The contents are undefined.
  BlockRef acquire_for_host();
  BlockRef acquire_for_track(int track);

  [[nodiscard]] size_t block_size() const { return block_size_; }
  [[nodiscard]] const ContextRef& context() const { return context_; }

  // Whether the host read the latest frame, and so will probably read the next.
  std::atomic<bool> is_read_on_host = false;

 private:
  BlockRef lend(std::unique_ptr<Block> recycled);

  const ContextRef context_;
  const size_t block_size_;
  std::mutex mutex_;
  std::deque<std::unique_ptr<Block>> free_;  // mutex_; the oldest first
};

// Makes `pool` anew unless it has blocks of that size.
BlockPool& fit_pool(std::shared_ptr<BlockPool>& pool, const ContextRef& context, size_t block_size);

}  // namespace gstcl
