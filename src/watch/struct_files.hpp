#pragma once

#include <memory>
#include <system_error>

#include "os/files.hpp"
#include "recorder/recording.hpp"

// The structs in the recorder's files, which the program may have mapped, or even removed.
namespace clprobe::watch {

// Leaves the value alone if there is no such file.
template <class T>
void read_into(T& value, const std::string& file, std::uint64_t offset = 0) {
  try {
    os::read_file(file, sizeof value, offset).copy(reinterpret_cast<char*>(&value), sizeof value);
  } catch (const std::system_error&) {
    return;
  }
}

template <class T>
T read_struct(const std::string& file, std::uint64_t offset = 0) {
  T value{};
  read_into(value, file, offset);
  return value;
}

inline std::unique_ptr<recording::Board> read_board(const std::string& folder) {
  auto board = std::make_unique<recording::Board>();
  read_into(*board, folder + recording::board_file);
  return board;
}

inline void set_flag_in(const std::string& file, std::size_t offset) {
  if (!os::exists(file)) return;
  const auto open = os::open_file(file, "r+b");
  if (std::fseek(open.get(), static_cast<long>(offset), SEEK_SET) == 0) std::fputc(1, open.get());
}

}  // namespace clprobe::watch
