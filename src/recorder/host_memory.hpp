#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "recorder/native.hpp"

// The program's own memory, which it may free at any time.
namespace clprobe::recorder {

// How many it has read before the first that is not mapped.
std::size_t read_words(std::uintptr_t address, std::span<std::uintptr_t> words);

// The bytes on the host's side of a transfer. Positions count only those, and not the gaps between
// rows.
struct HostRegion {
  std::uintptr_t start = 0;
  std::size_t width = 0;
  std::size_t rows = 1;
  std::size_t slices = 1;
  std::size_t row_pitch = 0;
  std::size_t slice_pitch = 0;

  static HostRegion flat(const void* start, std::size_t size);
  // A pitch of 0 leaves no gap.
  static HostRegion box(const void* start, std::size_t width, std::size_t rows, std::size_t slices,
                        std::size_t row_pitch, std::size_t slice_pitch);

  std::size_t size() const { return width * rows * slices; }
  std::uintptr_t address_of(std::size_t position) const;
  std::uintptr_t end() const { return address_of(size() - 1) + 1; }
  bool holds(std::uintptr_t address) const;
  // Rows may interleave, so there are two answers.
  bool may_overlap(const HostRegion& other) const {
    return start < other.end() && other.start < end();
  }
  bool surely_overlaps(const HostRegion& other) const {
    return holds(other.start) || other.holds(start);
  }
};

// A set of addresses that errs only by holding too many.
class AddressSet {
 public:
  void add(const HostRegion& region);
  bool touches(const HostRegion& region) const;

 private:
  std::map<std::uintptr_t, std::uintptr_t> starts_;  // by their ends
};

// The C library's marks around a block from malloc(), by which a free() shows even if it leaves
// the content alone.
class HeapBlock {
 public:
  // None unless the region fills such a block.
  static std::optional<HeapBlock> around(const HostRegion& region);
  bool is_freed() const;

 private:
  bool has_marks_of_use() const;

  std::uintptr_t header_ = 0;
  std::size_t size_ = 0;
};

// A copy of a region, or of pieces from all over it. The kernel does the reading, so that memory
// which is gone gives an error and no signal.
class Sample {
 public:
  struct Change {
    bool is_freed = false;
    std::size_t position = 0;
  };

  // None if the region cannot be read.
  static std::optional<Sample> of(const HostRegion& region, std::size_t most_bytes);

  std::optional<Change> change() const;
  // Of reading it once, as a number of bytes that take as long.
  std::int64_t cost() const;

 private:
  std::optional<HeapBlock> block_;
  std::vector<native::Piece> pieces_;
  std::vector<std::size_t> positions_;
  std::string bytes_;
};

}  // namespace clprobe::recorder
