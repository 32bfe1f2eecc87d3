#pragma once

#include <cstddef>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>

#include "render/style.hpp"

namespace clprobe {

// Colour only on a terminal, and then not under NO_COLOR or TERM=dumb.
Style style_for(std::FILE* stream);
inline Style stdout_style() { return style_for(stdout); }

// Throws InputError if that fails, unless its reader has merely stopped reading.
void print(std::string_view text, std::FILE* stream = stdout);
// "clprobe: <message>" to stderr, made printable line by line.
void complain(std::string_view message);

// From now on, running out of memory ends clprobe with a message that names `file`, if there is
// one. An exception would not do, since freeing a JSON document takes memory.
void exit_when_out_of_memory(const std::string& file);

// One line on stderr that is rewritten in place, if stderr is a terminal.
class ProgressLine {
 public:
  ProgressLine();
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  void show(const std::string& text);
  bool is_shown() const { return columns_.has_value(); }
  // Leaves this line above the progress, or in a log.
  void leave(const std::string& text);

 private:
  void erase();

  std::optional<std::size_t> columns_;
  std::size_t shown_ = 0;
};

}  // namespace clprobe
