#include "cli/console.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <new>
#include <utility>

#include "cli/command.hpp"
#include "model/input_error.hpp"
#include "os/system.hpp"
#include "pool/machine_limits.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

constexpr std::size_t widest = 120;

bool is_dumb_terminal() { return os::environment_variable("TERM") == "dumb"; }

}  // namespace

Style style_for(std::FILE* stream) {
  const auto columns = os::terminal_columns(stream);
  if (!columns) return {};
  return {
      .colour = os::environment_variable("NO_COLOR").value_or("").empty() && !is_dumb_terminal(),
      .columns = std::min(*columns, widest),
      .is_terminal = true};
}

void print(std::string_view text, std::FILE* stream) {
  if (std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0)
    return;
  if (errno != EPIPE)
    throw InputError(std::string("cannot write to stdout: ") + std::strerror(errno));
}

void complain(std::string_view message) {
  std::string shown = "clprobe: ";
  for (const auto line : text::lines(message)) shown += text::printable(line) + "\n";
  std::fputs(shown.c_str(), stderr);
}

void exit_when_out_of_memory(const std::string& file) {
  static std::string message;
  const auto limit = limit_behind({.obstacle = Obstacle{Obstacle::Kind::out_of_memory}});
  message = text::format("clprobe: {}there is not enough memory{}\n",
                         file.empty() ? "" : text::printable(file) + ": ",
                         limit ? ": " + in_words(*limit) : "");
  std::set_new_handler([] {
    std::fputs(message.c_str(), stderr);
    std::_Exit(static_cast<int>(ExitCode::bad_input));
  });
}

ProgressLine::ProgressLine() {
  if (!is_dumb_terminal()) columns_ = os::terminal_columns(stderr);
}

ProgressLine::~ProgressLine() { erase(); }

void ProgressLine::erase() {
  if (shown_ > 0)
    std::fprintf(stderr, "\r%s\r", std::string(std::exchange(shown_, 0), ' ').c_str());
}

void ProgressLine::show(const std::string& text) {
  if (!columns_) return;
  const auto line = text::padded(text::printable(text).substr(0, *columns_ - 1), shown_);
  shown_ = text::width(line);
  std::fprintf(stderr, "\r%s", line.c_str());
}

void ProgressLine::leave(const std::string& text) {
  erase();
  std::fputs((text::printable(text) + "\n").c_str(), stderr);
}

}  // namespace clprobe
