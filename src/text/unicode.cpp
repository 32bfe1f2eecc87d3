#include "text/unicode.hpp"

#include <algorithm>
#include <array>

#include "text/format.hpp"

namespace clprobe::text {
namespace {

constexpr std::string_view replacement = "\xEF\xBF\xBD";

struct Character {
  char32_t code;
  std::string_view bytes;
};

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

Character take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const std::size_t length = lead < 0xC0 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  char32_t code = length == 1 ? lead : lead & (0x7FU >> length);
  bool valid = length <= text.size() && !is_continuation(text.front()) && lead < 0xF8;
  for (std::size_t i = 1; valid && i < length; ++i) {
    valid = is_continuation(text[i]);
    code = code << 6U | (static_cast<unsigned char>(text[i]) & 0x3FU);
  }
  constexpr std::array<char32_t, 5> smallest{0, 0, 0x80, 0x800, 0x10000};
  valid = valid && code >= smallest[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
  const Character result =
      valid ? Character{code, text.substr(0, length)} : Character{0xFFFD, replacement};
  text.remove_prefix(valid ? length : 1);
  return result;
}

bool steers_layout(char32_t code) {
  return code == 0x061C || code == 0x200E || code == 0x200F || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::string valid_utf8(std::string_view text) {
  std::string result;
  while (!text.empty()) result += take_character(text).bytes;
  return result;
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto [code, bytes] = take_character(text);
    if (code == '\n' || code == '\t' || code == '\r') {
      result += code == '\n' ? "\\n" : code == '\t' ? "\\t" : "\\r";
    } else if (code < 0x20 || (code >= 0x7F && code <= 0x9F)) {
      result += format("\\x{:02x}", static_cast<unsigned>(code));
    } else if (steers_layout(code)) {
      result += format("\\u{:04x}", static_cast<unsigned>(code));
    } else {
      result += bytes;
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
  return std::string(text.substr(0, head)).append(" [...] ").append(text.substr(tail));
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
