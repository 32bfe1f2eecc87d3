#include "model/saved_text.hpp"

#include <utf8cpp/utf8.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "model/input_error.hpp"
#include "text/strings.hpp"

namespace clprobe {
namespace {

using namespace std::string_view_literals;

constexpr auto npos = std::string_view::npos;
constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

struct WideEncoding {
  std::string_view mark;
  std::size_t unit_bytes;
  bool big_endian;

  char32_t unit_at(std::string_view bytes, std::size_t at) const {
    char32_t unit = 0;
    for (std::size_t i = 0; i < unit_bytes; ++i) {
      const auto byte = bytes[at + (big_endian ? i : unit_bytes - 1 - i)];
      unit = unit << 8U | static_cast<unsigned char>(byte);
    }
    return unit;
  }
  // Without a mark, the zero bytes of a first character in ASCII give the encoding away.
  bool starts(std::string_view bytes) const {
    if (bytes.size() < unit_bytes) return false;
    return bytes.starts_with(mark) || (unit_at(bytes, 0) > 0 && unit_at(bytes, 0) < 0x80);
  }
};

constexpr std::array<WideEncoding, 4> wide_encodings{{{"\xFF\xFE\0\0"sv, 4, false},
                                                      {"\0\0\xFE\xFF"sv, 4, true},
                                                      {"\xFF\xFE"sv, 2, false},
                                                      {"\xFE\xFF"sv, 2, true}}};

std::string decoded(std::string_view bytes, const WideEncoding& encoding) {
  std::u32string units;
  for (std::size_t at = 0; at + encoding.unit_bytes <= bytes.size(); at += encoding.unit_bytes) {
    units += encoding.unit_at(bytes, at);
  }
  try {
    return encoding.unit_bytes == 4 ? utf8::utf32to8(units)
                                    : utf8::utf16to8(std::u16string(units.begin(), units.end()));
  } catch (const utf8::exception&) {
    throw InputError("it is damaged: it starts as UTF-16 or UTF-32, and holds half a character");
  }
}

// The contents of the fenced block that holds a report. No line of JSON starts like a fence.
std::optional<std::string_view> fenced_report(std::string_view text) {
  std::optional<std::string_view> found;
  const auto consider = [&](std::string_view block) {
    if (!text::contains(block, "\"schema_version\"")) return;
    if (found) throw InputError("it holds more than one report. Save each in a file of its own");
    found = block;
  };
  auto block_start = npos;
  for (std::size_t at = 0; at < text.size();) {
    const auto next = std::min(text.find('\n', at), text.size() - 1) + 1;
    const auto line = text::trim(text.substr(at, next - at));
    if (line.starts_with("```") || line.starts_with("~~~")) {
      if (block_start != npos) consider(text.substr(block_start, at - block_start));
      block_start = block_start == npos ? next : npos;
    }
    at = next;
  }
  if (block_start != npos) consider(text.substr(block_start));
  return found;
}

}  // namespace

std::string text_in(std::string bytes) {
  for (const auto& encoding : wide_encodings) {
    if (!encoding.starts(bytes)) continue;
    bytes = decoded(bytes, encoding);
    break;
  }
  if (bytes.starts_with(utf8_mark)) bytes.erase(0, utf8_mark.size());
  return bytes;
}

std::string json_in(std::string bytes) {
  auto text = text_in(std::move(bytes));
  if (text::trim(text).empty()) throw InputError("it is empty");
  if (text::trim(text).starts_with('{')) return text;
  const auto block = fenced_report(text);
  if (!block) return text;
  const auto lines_before = std::count(std::as_const(text).data(), block->data(), '\n');
  return std::string(static_cast<std::size_t>(lines_before), '\n').append(*block);
}

}  // namespace clprobe
