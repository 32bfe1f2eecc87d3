#include "render/style.hpp"

#include <algorithm>

#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

// A space may be all that differs between two quoted outputs, and a line end would hide it. So a
// quotation stays on one line if it fits one.
text::Strings wrapped_between_quotations(std::string words, std::size_t columns) {
  constexpr std::string_view bound_space = "\t";  // printable text has none
  bool is_quoted = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] == '"' && (i == 0 || words[i - 1] != '\\')) is_quoted = !is_quoted;
    if (is_quoted && words[i] == ' ') words[i] = bound_space.front();
  }
  text::Strings pieces;
  for (const auto piece : text::split(words, ' ')) {
    pieces.push_back(text::width(piece) > columns ? text::replace_all(piece, bound_space, " ")
                                                  : std::string(piece));
  }
  auto lines = text::wrapped(text::join(pieces, " "), columns);
  for (auto& line : lines) line = text::replace_all(line, bound_space, " ");
  return lines;
}

}  // namespace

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
  for (const auto& line : wrapped_between_quotations(
           text::printable(text), std::max(columns, indent + narrowest) - indent)) {
    result += (result.empty() ? std::string(lead) : std::string(indent, ' ')) + line + "\n";
  }
  return result;
}

std::string Style::heading(Severity severity, const std::string& label, const std::string& id,
                           const std::string& remark, std::string_view indent) const {
  const auto name = text::printable(id);
  const auto line = "  " + by_severity(severity, label) + bold(name);
  if (remark.empty()) return line + "\n";
  const auto shown = text::printable(remark);
  const bool fits = 2 + label.size() + text::width(name) + 2 + text::width(shown) <= columns;
  return line + (fits ? "  " + dim(shown) + "\n" : "\n" + paragraph(indent, remark));
}

std::string Style::advice(std::string_view indent, const std::string& label,
                          std::string_view lines) const {
  std::string rows;
  for (const auto line : text::lines(lines)) {
    rows += rows.empty() ? paragraph(indent, text::format("{}: {}", label, line))
                         : text::format("{}{}\n", indent, text::printable(line));
  }
  return rows;
}

}  // namespace clprobe
