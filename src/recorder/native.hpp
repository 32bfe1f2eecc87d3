#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// What the recorder needs of the system. It cannot use src/os, since nothing here may throw or
// leave a trace in the program. Paths are UTF-8, with forward slashes.
namespace clprobe::recorder::native {

std::int32_t process_id();
// In the child of a fork(), what the recorder knows is about another process.
bool is_forked();
// Has a function called if the process exits in order. There is room for one.
void call_at_exit(void (*function)(int status));
// From a clock that costs next to nothing.
std::uint64_t rough_milliseconds();
// Each as "name=value".
std::vector<std::string> variables();

std::string program_path();
// "" for an address in the program itself.
std::string library_path_at(const void* address);
std::string working_folder();
bool is_absolute(std::string_view path);
// With every link followed. None unless it is a plain file.
std::optional<std::string> real_path_of_file(const std::string& path);
// At most `limit` bytes, and "" if there is no such file.
std::string read_file(const std::string& path, std::size_t limit);
// Even if it is mapped.
void remove_file(const std::string& path);
// None if the folder is gone. A file system without a size of its own has a huge one.
std::optional<std::uint64_t> free_space(const std::string& folder);

// Both give null if they fail. A new file has its room on the disk from the start.
char* map_file(const std::string& path, std::size_t size);
char* create_and_map_file(const std::string& path, std::size_t size);
void unmap_file(char* start, std::size_t size);
// Gives whole pages of a mapped file back to the disk, if the system can.
bool free_pages_of_file(char* start, std::size_t size);

std::size_t page_size();
bool make_page_writable(void* page);

struct Piece {
  void* start;
  std::size_t size;
};
// Copies pieces of this process's memory, up to the first byte that is not mapped. The number of
// bytes, or -1 if the system refuses for a reason of its own.
std::ptrdiff_t read_pieces(std::span<const Piece> pieces, Piece target);

struct WritableRange {
  std::uintptr_t start;
  std::size_t size;
  bool is_heap;
};
// Those that this process has to itself.
std::vector<WritableRange> writable_ranges();

}  // namespace clprobe::recorder::native
