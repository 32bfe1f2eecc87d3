#include "text/diagnostics.hpp"

#include <cctype>
#include <initializer_list>

#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace clprobe::text {
namespace {

constexpr std::size_t longest_line = 300;

std::string first_line_with(std::string_view log, std::initializer_list<std::string_view> marks) {
  const auto all = lines(log);
  for (const auto mark : marks) {
    for (const auto line : all) {
      if (contains(lower(line), mark)) return shortened(trim(line), longest_line);
    }
  }
  return {};
}

bool is_position_or_address(std::string_view word) {
  for (std::size_t i = 0; i + 1 < word.size(); ++i) {
    const bool digit_follows = std::isdigit(static_cast<unsigned char>(word[i + 1])) != 0;
    if (word[i] == ':' && digit_follows) return true;
  }
  return contains(word, "0x") || (word.size() > 1 && contains(word, "/"));
}

}  // namespace

std::string first_error(std::string_view build_log) {
  return first_line_with(
      build_log, {"error:", "unsupported", "undefined", "unresolved", "cannot find", "can't find",
                  "error", "conflicting", "couldn't"});
}

std::string first_warning(std::string_view build_log) {
  return first_line_with(build_log, {"warning:", "warning"});
}

std::string last_words(std::string_view output) {
  return first_line_with(output,
                         {"assertion", "panicked at", "llvm error", "unreachable executed",
                          "what():", "terminate called", "fatal error", "undefined symbol"});
}

std::string signature(std::string_view line) {
  std::string rest(line);
  if (const auto start = rest.find("in function "); start != std::string::npos) {
    if (const auto end = rest.find(": ", start); end != std::string::npos) {
      rest.erase(start, end + 2 - start);
    }
  }
  // Unrelated panics often have the same words, and only the place in the driver tells them apart.
  if (contains(rest, "panicked at")) return rest.substr(rest.find("panicked at"));
  // The loader's message starts with long paths, which may have been cut anywhere.
  if (contains(rest, "undefined symbol: ")) rest.erase(0, rest.find("undefined symbol: "));
  Strings kept;
  for (auto& word : words(rest)) {
    const bool after_line = !kept.empty() && lower(kept.back()) == "line";
    if (!after_line && !is_position_or_address(word)) kept.push_back(std::move(word));
  }
  return join(kept, " ");
}

}  // namespace clprobe::text
