#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "model/element.hpp"
#include "text/strings.hpp"

// Values as C99 source. Whatever bytes they hold, they stay values.
namespace clprobe::c_text {

std::string string_literal(std::string_view bytes);
// One literal for each line, for the compiler to join.
text::Strings line_literals(std::string_view bytes);
// Safe between "/*" and "*/".
std::string comment_text(std::string_view text);

std::string number(std::uint64_t bits, const ElementType& type);
// "1, 2, 3".
std::string numbers(std::string_view bytes, const ElementType& type);

// How to write an array briefly: list some elements, and compute the rest.
struct Recipe {
  std::size_t listed = 0;
  std::string formula;  // of the index i and the array '$', for the others; "" if all are listed
};
Recipe recipe_for(std::string_view bytes, const ElementType& type);

// Breaks a statement at commas outside strings, so that its lines fit.
text::Strings broken_into_lines(const std::string& statement, std::size_t columns);

}  // namespace clprobe::c_text
