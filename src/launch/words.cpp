#include "launch/words.hpp"

#include <CL/cl_half.h>

#include <bit>
#include <charconv>
#include <cstdlib>

#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe::launch {
namespace {

constexpr std::size_t longest_quote = 60;

struct Integer {
  bool negative = false;
  bool overflowed = false;
  std::uint64_t magnitude = 0;
};

// Spelled as in C: decimal, 0x for hexadecimal, or a leading 0 for octal.
Integer parse_integer(std::string_view word) {
  Integer number{.negative = word.starts_with('-')};
  auto digits = word.substr(number.negative || word.starts_with('+') ? 1 : 0);
  int base = digits.starts_with('0') ? 8 : 10;
  if (digits.starts_with("0x") || digits.starts_with("0X")) {
    base = 16;
    digits.remove_prefix(2);
  }
  const auto* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, number.magnitude, base);
  if (digits.empty() || stop != end) {
    const bool is_decimal = base == 8 && digits.find_first_not_of("0123456789") == digits.npos;
    throw Malformed(in_quotes(word) + " is not an integer" +
                    (is_decimal ? ": a leading 0 means octal" : ""));
  }
  number.overflowed = error != std::errc();
  return number;
}

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

}  // namespace

std::string_view take_line(std::string_view& rest) {
  std::size_t length = 0;
  while (length < rest.size() && rest[length] != '\n' && rest[length] != '\r') ++length;
  const auto line = rest.substr(0, length + (rest.substr(length).starts_with("\r\n") ? 2 : 1));
  rest.remove_prefix(line.size());
  return line;
}

std::string_view as_utf8(std::string_view content) {
  if (content.starts_with("\xFF\xFE") || content.starts_with("\xFE\xFF")) {
    throw Malformed("the file is in UTF-16: save it as UTF-8");
  }
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  while (content.starts_with(mark)) content.remove_prefix(mark.size());
  return content;
}

std::string in_quotes(std::string_view word) {
  return "'" + text::printable(word.substr(0, longest_quote)) +
         (word.size() > longest_quote ? "...'" : "'");
}

void refuse_unknown(std::string_view what, std::string_view word, const text::Strings& choices) {
  const auto likely = text::closest(text::lower(word.substr(0, longest_quote)), choices);
  throw Malformed(text::format("unknown {} {}: {}", what, in_quotes(word),
                               likely.empty() ? "use one of " + text::join(choices, ", ")
                                              : "did you mean '" + likely + "'?"));
}

Words::Words(std::string_view value) : rest_(value) { advance(); }

void Words::advance() {
  std::size_t start = 0;
  while (start < rest_.size() && is_space(rest_[start])) ++start;
  auto end = start;
  while (end < rest_.size() && !is_space(rest_[end])) ++end;
  next_ = rest_.substr(start, end - start);
  rest_.remove_prefix(end);
}

bool Words::is_at(std::string_view keyword) const {
  return next_.size() == keyword.size() && text::lower(next_) == keyword;
}

bool Words::accept(std::string_view keyword) {
  if (!is_at(keyword)) return false;
  advance();
  return true;
}

std::string_view Words::take(std::string_view what) {
  if (at_end()) throw Malformed(text::format("{} is missing", what));
  const auto word = next_;
  advance();
  return word;
}

void Words::expect_end() const {
  if (!at_end()) throw Malformed(in_quotes(next_) + " is not expected here");
}

bool parse_flag(std::string_view word) {
  const auto spelling = text::lower(word);
  if (spelling == "true" || spelling == "1") return true;
  if (spelling == "false" || spelling == "0") return false;
  throw Malformed(in_quotes(word) + " is neither true nor false");
}

std::uint64_t parse_count(std::string_view word, std::uint64_t most) {
  const auto number = parse_integer(word);
  if (number.negative) throw Malformed(in_quotes(word) + " must not be negative");
  if (number.overflowed || number.magnitude > most) {
    throw Malformed(text::format("{} is past the limit of {}", in_quotes(word), most));
  }
  return number.magnitude;
}

double parse_real(std::string_view word) {
  const std::string terminated(word);
  char* stop = nullptr;
  const double value = std::strtod(terminated.c_str(), &stop);
  if (word.empty() || stop != terminated.c_str() + word.size()) {
    throw Malformed(in_quotes(word) + " is not a number");
  }
  return value;
}

std::uint64_t nearest_float(double value, const ElementType& type) {
  if (type.size == sizeof(cl_half)) return cl_half_from_double(value, CL_HALF_RTE);
  if (type.size == sizeof(float)) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return std::bit_cast<std::uint64_t>(value);
}

std::uint64_t parse_scalar(std::string_view word, const ElementType& type) {
  if (type.kind == ElementType::Kind::floating) return nearest_float(parse_real(word), type);
  // Integers wrap, as in C. Existing tests rely on it, as in 0xdead for a char.
  const auto number = parse_integer(word);
  if (number.overflowed) throw Malformed(in_quotes(word) + " does not fit in 64 bits");
  const auto all_bits = ~std::uint64_t{0} >> (64 - type.size * 8);
  return (number.negative ? 0 - number.magnitude : number.magnitude) & all_bits;
}

}  // namespace clprobe::launch
