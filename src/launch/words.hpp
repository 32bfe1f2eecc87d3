#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "launch/test_file.hpp"

// The smallest pieces of a file: lines, words and numbers. What reads one throws Malformed.
namespace clprobe::launch {

// Removes the first line from `rest` and returns it, with its end: LF, CRLF or CR.
std::string_view take_line(std::string_view& rest);
// Without its byte order mark. Refuses UTF-16.
std::string_view as_utf8(std::string_view content);

// For a message: short, printable and in quotes.
std::string in_quotes(std::string_view word);
// "unknown <what> '<word>'", with the likeliest of the choices, or else all of them.
[[noreturn]] void refuse_unknown(std::string_view what, std::string_view word,
                                 const text::Strings& choices);

// The words of one value, from left to right. Keywords match in any case.
class Words {
 public:
  explicit Words(std::string_view value);

  bool at_end() const { return next_.empty(); }
  bool is_at(std::string_view keyword) const;
  // Takes the next word if it is this one.
  bool accept(std::string_view keyword);
  // `what` completes "... is missing".
  std::string_view take(std::string_view what);
  void expect_end() const;

 private:
  void advance();

  std::string_view next_;
  std::string_view rest_;
};

bool parse_flag(std::string_view word);
std::uint64_t parse_count(std::string_view word, std::uint64_t most);
double parse_real(std::string_view word);
// The bits of a value of this type.
std::uint64_t parse_scalar(std::string_view word, const ElementType& type);
// The bits of the nearest value of a floating type.
std::uint64_t nearest_float(double value, const ElementType& type);

}  // namespace clprobe::launch
