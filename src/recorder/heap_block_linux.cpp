#include <unistd.h>

#include "recorder/host_memory.hpp"

namespace clprobe::recorder {
namespace {

std::optional<std::size_t> read_word(std::uintptr_t address) {
  std::uintptr_t word = 0;
  return read_words(address, {&word, 1}) == 1 ? std::optional(word) : std::nullopt;
}

// A block's header is its size, with three flags. The lowest says that the block before is in use.
constexpr std::size_t block_flags = 7;
constexpr std::size_t word_size = sizeof(std::size_t);

// A free block is in a list with links both ways, which point to the word before a header.
bool is_in_free_list(std::uintptr_t header) {
  const auto next = read_word(header + word_size);
  return next && read_word(*next + 3 * word_size) == header - word_size;
}

// Or it has become the rest of its heap. A thread's heap is aligned, and starts with its size.
bool is_rest_of_heap(std::uintptr_t header) {
  constexpr std::uintptr_t thread_heap = 64U << 20U;
  const auto end = header - word_size + (read_word(header).value_or(0) & ~block_flags);
  const auto base = header / thread_heap * thread_heap;
  return end == reinterpret_cast<std::uintptr_t>(sbrk(0)) ||
         read_word(base + 2 * word_size) == end - base;
}

}  // namespace

std::optional<HeapBlock> HeapBlock::around(const HostRegion& region) {
  constexpr std::size_t alignment = 2 * sizeof(std::size_t);
  // A smaller one keeps its marks when it is freed, but its first bytes change.
  constexpr std::size_t smallest = 1024;
  if (region.start % alignment != 0 || region.size() <= smallest) return std::nullopt;
  HeapBlock block;
  block.header_ = region.start - sizeof(std::size_t);
  block.size_ = (region.end() - block.header_ + alignment - 1) / alignment * alignment;
  return block.has_marks_of_use() ? std::optional(block) : std::nullopt;
}

bool HeapBlock::has_marks_of_use() const {
  return (read_word(header_).value_or(0) & ~block_flags) == size_ &&
         (read_word(header_ + size_).value_or(0) & 1U) != 0;
}

bool HeapBlock::is_freed() const {
  // The marks may be the program's own data, which it is free to change.
  if (has_marks_of_use()) return false;
  // Joined to the block before it, it ends in the size of both.
  const auto joined = read_word(header_ + size_ - word_size).value_or(0);
  return is_in_free_list(header_) || is_rest_of_heap(header_) ||
         (joined > size_ && is_in_free_list(header_ + size_ - joined));
}

}  // namespace clprobe::recorder
