#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

// OpenCL C as it is written: no macro is expanded, and every branch of an #if counts.
namespace clprobe::kernel_source {

struct Token {
  enum class Kind : std::uint8_t { word, number, quoted, mark };

  Kind kind = Kind::mark;
  std::string_view text;
  std::string_view file;  // as the last #line has named it
  std::size_t line = 0;
  std::size_t directive = 0;  // the same for the tokens of one directive, and 0 outside any

  bool operator==(std::string_view spelling) const { return text == spelling; }
  bool is_floating_literal() const;
};
using Tokens = std::vector<Token>;

// They point into the source. Comments and #line are left out.
Tokens tokens_of(std::string_view source);

// For each bracket the position of its partner, and for any other token its own.
std::vector<std::size_t> partners_in(const Tokens& tokens);

// "float" for "float4". "" if the word is no scalar or vector type.
std::string_view scalar_of(std::string_view type);

}  // namespace clprobe::kernel_source
