#include "render/style.hpp"

#include <algorithm>

#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {

std::string Style::painted(const char* code, std::string_view text) const {
  return colour ? text::format("\x1b[{}m{}\x1b[0m", code, text) : std::string(text);
}

std::string Style::by_severity(Severity severity, std::string_view text) const {
  if (severity == Severity::note) return painted("36", text);
  return painted(severity == Severity::hazard ? "1;33" : "1;31", text);
}

std::string Style::paragraph(std::string_view lead, std::string_view text) const {
  constexpr std::size_t narrowest = 20;
  const auto indent = text::width(lead);
  std::string result;
  for (const auto& line :
       text::wrapped(text::printable(text), std::max(columns, indent + narrowest) - indent)) {
    result += (result.empty() ? std::string(lead) : std::string(indent, ' ')) + line + "\n";
  }
  return result;
}

}  // namespace clprobe
