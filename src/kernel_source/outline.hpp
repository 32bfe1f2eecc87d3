#pragma once

#include <map>
#include <string>
#include <vector>

#include "kernel_source/tokens.hpp"

namespace clprobe::kernel_source {

// Something that stands at the top level of a program.
struct Definition {
  enum class Kind : std::uint8_t { declaration, function, kernel, macro, pragma };

  Kind kind = Kind::declaration;
  Tokens tokens;                   // of a macro, those after its name
  bool depends_on_device = false;  // some of it is under an #if that asks about the device
  std::vector<std::string_view> names = {};

  bool mentions(std::string_view word) const;
};
using Definitions = std::vector<const Definition*>;

// What a program defines, and which of that a kernel can reach.
class Outline {
 public:
  Outline(std::string source, std::string_view options);
  Outline(const Outline&) = delete;
  Outline& operator=(const Outline&) = delete;

  // With the pragmas. It is all there is if macros make up names. No name stands for every kernel.
  Definitions used_by(std::string_view kernel) const;
  Definitions named(std::string_view name) const;
  bool defines(std::string_view name) const { return positions_.find(name) != positions_.end(); }
  // Whether it includes a file that is not written into it.
  bool has_gaps() const { return has_gaps_; }

 private:
  class Reader;

  std::string source_;
  std::string option_macros_;
  std::vector<Definition> definitions_;
  std::multimap<std::string_view, std::size_t> positions_;  // by name
  bool has_gaps_ = false;
};

}  // namespace clprobe::kernel_source
