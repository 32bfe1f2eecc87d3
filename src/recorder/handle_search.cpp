#include "recorder/handle_search.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <span>

#include "recorder/host_memory.hpp"

namespace clprobe::recorder {
namespace {

// Looks for a few handles from all over the series, each followed by later ones at even steps.
class HandleSearch {
 public:
  explicit HandleSearch(const std::vector<std::uintptr_t>& handles) : handles_(handles) {
    for (std::size_t i = 0; i < samples; ++i) {
      lowest_ = std::min(lowest_, handles_[position_of(i)]);
      highest_ = std::max(highest_, handles_[position_of(i)]);
    }
  }

  bool has_found() const { return found_.count() >= samples * 3 / 4; }

  // It stops at the first page that cannot be read.
  void look_through(std::uintptr_t start, std::size_t size) {
    constexpr std::size_t step = 1U << 13U;
    std::vector<std::uintptr_t> words(step + followers * longest_stride);
    for (auto left = size / sizeof start; !has_found(); left -= step) {
      const auto count = read_words(start, std::span(words).first(std::min(left, words.size())));
      look_at(std::span(words).first(count));
      if (count <= step) return;
      start += step * sizeof start;
    }
  }

 private:
  static constexpr std::size_t samples = 8;
  static constexpr std::size_t followers = 5;
  // In words. The ledger's own entries lie further apart.
  static constexpr std::size_t longest_stride = 16;

  std::size_t position_of(std::size_t sample) const {
    return handles_.size() * (sample + 1) / (samples + 4);
  }

  void look_at(std::span<const std::uintptr_t> words) {
    for (const auto *word = words.data(), *end = word + words.size(); word != end; ++word) {
      if (~*word - lowest_ > highest_ - lowest_) continue;
      for (std::size_t i = 0; i < samples; ++i) {
        if (~*word != handles_[position_of(i)]) continue;
        for (std::size_t stride = 1; stride <= longest_stride; ++stride) {
          if (is_followed({word, end}, stride, position_of(i))) found_.set(i);
        }
      }
    }
  }

  bool is_followed(std::span<const std::uintptr_t> words, std::size_t stride,
                   std::size_t position) const {
    // A program may fill several arrays in turn.
    constexpr std::size_t most_arrays = 8;
    if (followers * stride >= words.size()) return false;
    for (std::size_t i = 1; i <= followers; ++i) {
      const auto last = std::min(position + most_arrays, handles_.size() - 1);
      do {
        if (++position > last) return false;
      } while (handles_[position] != ~words[i * stride]);
    }
    return true;
  }

  const std::vector<std::uintptr_t>& handles_;
  std::uintptr_t lowest_ = UINTPTR_MAX;
  std::uintptr_t highest_ = 0;
  std::bitset<samples> found_;
};

// The likeliest first: large mappings mostly hold data.
std::vector<native::WritableRange> ranges_to_search() {
  auto ranges = native::writable_ranges();
  std::sort(ranges.begin(), ranges.end(), [](const auto& a, const auto& b) {
    return std::pair(!a.is_heap, a.size) < std::pair(!b.is_heap, b.size);
  });
  return ranges;
}

}  // namespace

bool are_on_own_stack(const std::vector<std::uintptr_t>& handles) {
  constexpr std::size_t most_bytes = 1U << 20U;
  HandleSearch search(handles);
  search.look_through(reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)), most_bytes);
  return search.has_found();
}

bool are_in_memory(const std::vector<std::uintptr_t>& handles) {
  constexpr std::size_t most_of_one = 128U << 20U;
  std::size_t left = 3 * most_of_one;
  HandleSearch search(handles);
  for (const auto& range : ranges_to_search()) {
    const auto size = std::min({range.size, most_of_one, left});
    search.look_through(range.start, size);
    left -= size;
  }
  return search.has_found();
}

}  // namespace clprobe::recorder
