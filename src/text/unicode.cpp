#include "text/unicode.hpp"

#include <utf8cpp/utf8.h>

#include <algorithm>

#include "text/format.hpp"

namespace clprobe::text {
namespace {

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

bool steers_layout(char32_t code) {
  return code == 0x061C || code == 0x200E || code == 0x200F || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::string valid_utf8(std::string_view text) {
  std::string result;
  utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(result));
  return result;
}

std::string printable(std::string_view text) {
  const auto valid = valid_utf8(text);
  std::string result;
  for (auto at = valid.begin(); at != valid.end();) {
    const char32_t code = utf8::next(at, valid.end());
    if (code == '\n' || code == '\t' || code == '\r') {
      result += code == '\n' ? "\\n" : code == '\t' ? "\\t" : "\\r";
    } else if (code < 0x20 || (code >= 0x7F && code <= 0x9F)) {
      result += format("\\x{:02x}", static_cast<unsigned>(code));
    } else if (steers_layout(code)) {
      result += format("\\u{:04x}", static_cast<unsigned>(code));
    } else {
      utf8::append(code, std::back_inserter(result));
    }
  }
  return result;
}

std::string shortened(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return std::string(text);
  std::size_t head = limit * 2 / 3;
  std::size_t tail = text.size() - limit / 3;
  while (head > 0 && is_continuation(text[head])) --head;
  while (tail < text.size() && is_continuation(text[tail])) ++tail;
  return std::string(text.substr(0, head)).append(cut_mark).append(text.substr(tail));
}

std::size_t width(std::string_view text) {
  return text.size() -
         static_cast<std::size_t>(std::count_if(text.begin(), text.end(), is_continuation));
}

std::string padded(std::string_view text, std::size_t columns) {
  return std::string(text).append(columns - std::min(columns, width(text)), ' ');
}

Strings wrapped(std::string_view text, std::size_t columns) {
  Strings result;
  for (const auto word : split(text, ' ')) {
    if (result.empty() || width(result.back()) + 1 + width(word) > columns) {
      result.emplace_back(word);
    } else {
      result.back().append(" ").append(word);
    }
  }
  return result;
}

}  // namespace clprobe::text
