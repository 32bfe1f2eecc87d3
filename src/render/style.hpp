#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "model/result.hpp"

namespace clprobe {

// How text for a terminal is laid out. Colours take text that is already printable.
struct Style {
  bool colour = false;
  std::size_t columns = 80;
  bool is_terminal = false;  // so it may show the user's source

  std::string bold(std::string_view text) const { return painted("1", text); }
  std::string dim(std::string_view text) const { return painted("2", text); }
  std::string good(std::string_view text) const { return painted("32", text); }
  std::string by_severity(Severity severity, std::string_view text) const;

  // Any text, made printable and wrapped, with `lead` before its first line and spaces before the
  // others. It ends with a line end.
  std::string paragraph(std::string_view lead, std::string_view text) const;
  // A coloured label and an id. The remark follows them if it fits, or else goes after `indent`.
  std::string heading(Severity severity, const std::string& label, const std::string& id,
                      const std::string& remark, std::string_view indent) const;
  // Only the first line is wrapped. The others are commands, which must survive being pasted.
  std::string advice(std::string_view indent, const std::string& label,
                     std::string_view lines) const;

 private:
  std::string painted(const char* code, std::string_view text) const;
};

}  // namespace clprobe
