#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "text/embedded_file.hpp"
#include "text/strings.hpp"

namespace clprobe {

// OpenCL C text that many probes can share, and that can be cut down to what one of them needs.
// It is cut into parts: each kernel is one, under its own name, and so is every section from a
// line "//@ name [name...]" to the next "//@" line. "//@ end" closes a section. All else is common.
// A kernel starts its line with "kernel" or "__kernel", and ends with "}" alone on a line.
// "//@ case name" starts a section that runs only if the variable `choice` has the case's number.
class Source {
 public:
  using Replacements = std::vector<std::pair<std::string, std::string>>;

  Source() = default;
  Source(const text::EmbeddedFile& file);
  // `write` runs when the text is first needed. No two sources may have the same name.
  Source(std::string name, std::function<std::string()> write);
  // Text to be built exactly as it is, with no parts.
  static Source verbatim(std::string name, std::string content);

  // Texts to be built exactly as they are, each a part under the name beside it.
  static Source of_parts(std::string name, const Replacements& parts);

  // A copy with placeholders replaced, wherever they stand, such as {"TYPE", "uint"}.
  Source replacing(const Replacements& replacements) const;
  static Source joined(std::string name, std::vector<Source> pieces);

  explicit operator bool() const { return state_ != nullptr; }
  const std::string& name() const;
  std::string whole() const;
  // The common text and these parts.
  std::string with_parts(const text::Strings& parts) const;
  // The number of the first of these sections that is a case. Throws std::logic_error if
  // none is.
  int choice_of(const text::Strings& sections) const;

 private:
  struct State;
  State& written() const;

  std::shared_ptr<State> state_;
};

}  // namespace clprobe
