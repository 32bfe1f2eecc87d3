#include "text/diagnostics.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <initializer_list>

#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace clprobe::text {
namespace {

constexpr std::size_t longest_line = 300;
constexpr std::size_t longest_log = 1500;
constexpr std::size_t log_searched = 1U << 20U;

using Marks = std::initializer_list<std::string_view>;

std::string first_with(const auto& messages, Marks marks) {
  for (const auto mark : marks) {
    for (const auto& message : messages) {
      if (contains(lower(message), mark)) return shortened(trim(message), longest_line);
    }
  }
  return {};
}

std::string first_diagnostic_with(std::string_view log, Marks marks) {
  Strings messages;
  for (auto& diagnostic : diagnostics_in(log)) messages.push_back(std::move(diagnostic.words));
  return first_with(messages, marks);
}

bool is_position_or_address(std::string_view word) {
  for (std::size_t i = 0; i + 1 < word.size(); ++i) {
    if (word[i] == ':' && is_digit(word[i + 1])) return true;
  }
  return contains(word, "0x") || (word.size() > 1 && contains(word, "/"));
}

// From "a.cl:12:3:", "a.cl(12):" or "line 12:".
std::size_t line_number_in(std::string_view words) {
  for (std::size_t at = 1; at < words.size(); ++at) {
    const auto before = words.substr(0, at);
    if (!before.ends_with(':') && !before.ends_with('(') && !before.ends_with("line ")) continue;
    std::size_t number = 0;
    const auto* end = std::from_chars(&words[at], words.data() + words.size(), number).ptr;
    const auto rest = words.substr(static_cast<std::size_t>(end - words.data()));
    if (number > 0 && (rest.starts_with(':') || rest.starts_with("):"))) return number;
  }
  return 0;
}

}  // namespace

bool is_digit(char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; }

bool is_in_name(char c) { return c == '_' || std::isalnum(static_cast<unsigned char>(c)) != 0; }

std::string without_colours(std::string_view log) {
  std::string plain;
  for (auto start = log.find("\x1b["); start != log.npos; start = log.find("\x1b[")) {
    plain += log.substr(0, start);
    const auto last = log.find_first_not_of("0123456789;", start + 2);
    log.remove_prefix(std::min(last, log.size() - 1) + 1);
  }
  return plain.append(log);
}

bool is_caret(std::string_view line) {
  return contains(line, "^") && line.find_first_not_of(" \t\r^~|") == line.npos;
}

bool looks_quoted(std::string_view bare) {
  const auto after_margin = bare.find_first_not_of("0123456789 ");
  return bare.starts_with('#') || (after_margin != bare.npos && bare[after_margin] == '|');
}

std::vector<Diagnostic> diagnostics_in(std::string_view build_log) {
  const auto log = without_colours(build_log.substr(0, log_searched));
  const auto all = lines(log);
  std::vector<Diagnostic> found;
  bool is_open = false;  // the last one is a warning or an error, and may go on
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto bare = trim(all[i]);
    if (is_caret(bare) || bare.empty()) {
      is_open &= !bare.empty();
      continue;
    }
    const auto lowered = lower(bare);
    const auto is = [&](const std::string& kind) {
      return contains(lowered, kind + ":") || lowered.starts_with(kind);
    };
    const bool starts_one = is("warning") || is("error");
    const bool is_underlined = i + 1 < all.size() && is_caret(all[i + 1]);
    if (is_open && (is_underlined || looks_quoted(bare) || (is("note") && !starts_one))) {
      found.back().context.append(bare) += '\n';
    } else if (is_open && !starts_one && !all[i].starts_with(bare) &&
               found.back().context.empty()) {
      found.back().words.append(" ").append(bare);
    } else {
      found.push_back({.words = std::string(bare), .line = line_number_in(bare)});
      is_open = starts_one;
    }
  }
  return found;
}

std::string as_log(std::string_view output) { return shortened(trim(output), longest_log); }

std::string first_error(std::string_view build_log) {
  return first_diagnostic_with(
      build_log, {"error:", "unsupported", "undefined", "unresolved", "cannot find", "can't find",
                  "error", "conflicting", "couldn't"});
}

std::string first_warning(std::string_view build_log) {
  return first_diagnostic_with(build_log, {"warning:", "warning"});
}

std::string position_in(std::string_view message) {
  for (const auto& word : words(message)) {
    if (line_number_in(word) > 0) return word.substr(0, word.find_last_not_of(':') + 1);
  }
  return {};
}

std::string last_words(std::string_view output) {
  return first_with(lines(output),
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

std::string without_sub_group_names(std::string_view line) {
  constexpr std::string_view mark = "sub_group_";
  Strings kept;
  for (const auto word : split(line, ' ')) {
    const auto at = word.find(mark);
    kept.push_back(at == word.npos
                       ? std::string(word)
                       : replace_all(word.substr(0, at + mark.size()), "_cl_", "") + "*");
  }
  return join(kept, " ");
}

bool is_vague(std::string_view message) { return contains(message, "unwrap()"); }

}  // namespace clprobe::text
