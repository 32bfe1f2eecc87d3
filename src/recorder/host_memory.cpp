#include "recorder/host_memory.hpp"

#include <algorithm>

namespace clprobe::recorder {
namespace {

std::ptrdiff_t read_pieces(std::span<const native::Piece> pieces, std::string& target) {
  return native::read_pieces(pieces, {target.data(), target.size()});
}

}  // namespace

std::size_t read_words(std::uintptr_t address, std::span<std::uintptr_t> words) {
  const native::Piece piece{reinterpret_cast<void*>(address), words.size_bytes()};
  const auto count = native::read_pieces({&piece, 1}, {words.data(), words.size_bytes()});
  return count > 0 ? count / sizeof address : 0;
}

HostRegion HostRegion::flat(const void* start, std::size_t size) {
  return {reinterpret_cast<std::uintptr_t>(start), size, 1, 1, size, size};
}

HostRegion HostRegion::box(const void* start, std::size_t width, std::size_t rows,
                           std::size_t slices, std::size_t row_pitch, std::size_t slice_pitch) {
  row_pitch = std::max(row_pitch, width);
  slice_pitch = std::max(slice_pitch, rows * row_pitch);
  if (row_pitch == width && (slices == 1 || slice_pitch == rows * width))
    return flat(start, width * rows * slices);
  return {reinterpret_cast<std::uintptr_t>(start), width, rows, slices, row_pitch, slice_pitch};
}

std::uintptr_t HostRegion::address_of(std::size_t position) const {
  const auto row = position / width;
  return start + row / rows * slice_pitch + row % rows * row_pitch + position % width;
}

bool HostRegion::holds(std::uintptr_t address) const {
  if (address < start || address >= end() || slice_pitch == 0) return false;
  const auto in_slice = (address - start) % slice_pitch;
  return in_slice / row_pitch < rows && in_slice % row_pitch < width;
}

void AddressSet::add(const HostRegion& region) {
  constexpr std::size_t most_ranges = 4096;
  if (region.size() == 0) return;
  auto start = region.start;
  auto end = region.end();
  const bool is_full = starts_.size() >= most_ranges;
  auto next = is_full ? starts_.begin() : starts_.lower_bound(start);
  for (; next != starts_.end() && (is_full || next->second <= end); next = starts_.erase(next)) {
    start = std::min(start, next->second);
    end = std::max(end, next->first);
  }
  starts_[end] = start;
}

bool AddressSet::touches(const HostRegion& region) const {
  const auto next = starts_.upper_bound(region.start);
  return next != starts_.end() && next->second < region.end();
}

std::optional<Sample> Sample::of(const HostRegion& region, std::size_t most_bytes) {
  const auto size = region.size();
  // Each piece costs as much as a few hundred bytes.
  const auto most_pieces = std::clamp<std::size_t>(most_bytes / 1024, 2, 256);
  const auto rows = region.rows * region.slices;
  const bool is_whole = size <= most_bytes && rows <= most_pieces;
  const auto count = is_whole ? rows : most_pieces;
  const auto length = is_whole ? region.width : std::min(region.width, most_bytes / count);
  Sample sample;
  for (std::size_t i = 0; i < count; ++i) {
    auto position = i == 0 ? 0 : i + 1 == count ? size - length : (size - length) / (count - 1) * i;
    position = position - position % region.width +
               std::min(position % region.width, region.width - length);
    sample.positions_.push_back(position);
    sample.pieces_.push_back({reinterpret_cast<void*>(region.address_of(position)), length});
  }
  sample.bytes_.resize(count * length);
  if (read_pieces(sample.pieces_, sample.bytes_) != std::ssize(sample.bytes_)) return std::nullopt;
  sample.block_ = HeapBlock::around(region);
  return sample;
}

std::optional<Sample::Change> Sample::change() const {
  if (block_ && block_->is_freed()) return Change{.is_freed = true};
  std::string now(bytes_.size(), '\0');
  const auto count = read_pieces(pieces_, now);
  if (count < 0) return std::nullopt;
  if (count < std::ssize(now)) return Change{.is_freed = true};
  if (now == bytes_) return std::nullopt;
  const std::size_t first =
      std::mismatch(now.begin(), now.end(), bytes_.begin()).first - now.begin();
  const auto length = pieces_.front().size;
  return Change{.position = positions_[first / length] + first % length};
}

std::int64_t Sample::cost() const { return 8192 + 1024 * std::ssize(pieces_) + std::ssize(bytes_); }

}  // namespace clprobe::recorder
