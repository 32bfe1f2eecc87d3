#include "text/diagnostics.hpp"

#include <cctype>
#include <charconv>
#include <initializer_list>

#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace clprobe::text {
namespace {

constexpr std::size_t longest_line = 300;
constexpr std::size_t longest_log = 1500;

std::string first_line_with(std::string_view log, std::initializer_list<std::string_view> marks) {
  const auto all = lines(log);
  for (const auto mark : marks) {
    for (const auto line : all) {
      if (contains(lower(line), mark)) return shortened(trim(line), longest_line);
    }
  }
  return {};
}

bool is_digit(char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; }

bool is_in_name(char c) { return c == '_' || std::isalnum(static_cast<unsigned char>(c)) != 0; }

bool is_position_or_address(std::string_view word) {
  for (std::size_t i = 0; i + 1 < word.size(); ++i) {
    if (word[i] == ':' && is_digit(word[i + 1])) return true;
  }
  return contains(word, "0x") || (word.size() > 1 && contains(word, "/"));
}

}  // namespace

std::string as_log(std::string_view output) { return shortened(trim(output), longest_log); }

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
    const bool is_line_number = after_line && is_digit(word.front());
    if (!is_line_number && !is_position_or_address(word)) kept.push_back(std::move(word));
  }
  return join(kept, " ");
}

// A mangled name is _Z, the length of the plain name, that name, and the types of its parameters.
std::string without_overloads(std::string_view line) {
  std::string plain;
  for (auto start = line.find("_Z"); start != line.npos; start = line.find("_Z")) {
    auto end = start + 2;
    while (end < line.size() && is_in_name(line[end])) ++end;
    const auto mangled = line.substr(start + 2, end - start - 2);
    std::size_t length = 0;
    const auto* after_length =
        std::from_chars(mangled.data(), mangled.data() + mangled.size(), length).ptr;
    const auto rest = mangled.substr(static_cast<std::size_t>(after_length - mangled.data()));
    if (length > 0 && length < rest.size() && (start == 0 || !is_in_name(line[start - 1]))) {
      plain.append(line.substr(0, start)).append(rest.substr(0, length));
    } else {
      plain.append(line.substr(0, end));
    }
    line.remove_prefix(end);
  }
  return plain.append(line);
}

}  // namespace clprobe::text
