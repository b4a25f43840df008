#include "gst/cl/block_pool.h"

#include <algorithm>

namespace gstcl {

BlockRef BlockPool::acquire_for_host() {
  // Taking turns, the host fills one block while the device still reads another.
  constexpr size_t kTurns = 3;
  std::unique_ptr<Block> block;
  if (const std::lock_guard lock(mutex_); free_.size() >= kTurns) {
    block = std::move(free_.front());
    free_.pop_front();
  }
  return lend(std::move(block));
}

BlockRef BlockPool::acquire_for_track(int track) {
  std::unique_ptr<Block> block;
  {
    const std::lock_guard lock(mutex_);
    // The newest may still be in the device's cache. One from another track would make this track wait for that,
    // unless the host has already waited for it.
    const auto found = std::find_if(free_.rbegin(), free_.rend(), [&](const std::unique_ptr<Block>& candidate) {
      return is_read_on_host || candidate->track().value_or(track) == track;
    });
    if (found != free_.rend()) {
      block = std::move(*found);
      free_.erase(std::next(found).base());
    }
  }
  return lend(std::move(block));
}

BlockRef BlockPool::lend(std::unique_ptr<Block> recycled) {
  std::unique_ptr<Block> block = recycled ? std::move(recycled) : std::make_unique<Block>(context_, block_size_);
  return {block.release(), [home = weak_from_this()](Block* released) {
            std::unique_ptr<Block> owner(released);
            if (const std::shared_ptr<BlockPool> pool = home.lock()) {
              pool->is_read_on_host = owner->discard();
              const std::lock_guard lock(pool->mutex_);
              pool->free_.push_back(std::move(owner));
            }
          }};
}

BlockPool& fit_pool(std::shared_ptr<BlockPool>& pool, const ContextRef& context, size_t block_size) {
  if (!pool || pool->block_size() != block_size) pool = std::make_shared<BlockPool>(context, block_size);
  return *pool;
}

}  // namespace gstcl
