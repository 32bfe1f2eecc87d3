#include "render/info_table.hpp"

#include <algorithm>

#include "text/unicode.hpp"

namespace clprobe {
namespace {

constexpr std::size_t name_columns = 46;

std::string on_one_line(const InfoRow& row, std::size_t columns) {
  return "  " + text::padded(row.name, columns) + "  " + text::printable(row.value) + "\n";
}

std::string title_of(const InfoSection& section, const Style& style) {
  const auto title = style.paragraph("", section.title);
  return style.bold(title.substr(0, title.size() - 1)) + "\n";
}

}  // namespace

std::string render_info(const std::vector<InfoSection>& sections, const Style& style) {
  text::Strings blocks;
  for (const auto& section : sections) {
    auto& block = blocks.emplace_back(title_of(section, style));
    for (const auto& row : section.rows) {
      const auto line = on_one_line(row, name_columns);
      const bool fits = text::width(text::trim(line)) + 2 <= style.columns;
      block += fits ? line : "  " + row.name + "\n" + style.paragraph("      ", row.value);
    }
  }
  return text::join(blocks, "\n");
}

std::string render_info_lines(const std::vector<InfoSection>& sections, const Style& style) {
  std::string lines;
  for (const auto& section : sections) {
    std::size_t columns = 0;
    for (const auto& row : section.rows) columns = std::max(columns, row.name.size());
    lines += title_of(section, style);
    for (const auto& row : section.rows) lines += on_one_line(row, columns);
  }
  return lines;
}

}  // namespace clprobe
