#include "render/formats.hpp"

#include "model/input_error.hpp"
#include "model/json.hpp"
#include "model/report_writer.hpp"
#include "render/comparison_table.hpp"
#include "render/html.hpp"
#include "render/junit.hpp"
#include "render/markdown.hpp"
#include "render/table.hpp"
#include "text/strings.hpp"

namespace clprobe {
namespace {

std::string render_for_terminal(const Material& material, const Style& style) {
  text::Strings parts;
  if (material.report != nullptr)
    parts.push_back(render_table(*material.report, material.view, style));
  if (material.comparison != nullptr) {
    parts.push_back(render_comparison_table(*material.comparison, material.view, style));
  }
  return text::join(parts, "\n");
}

// A run's JSON is its report alone, so that it can be the next baseline.
std::string render_json(const Material& material) {
  return json_text(material.report != nullptr ? to_document(*material.report)
                                              : to_document(*material.comparison));
}

template <std::string (*render)(const Material&)>
std::string unstyled(const Material& material, const Style& /*style*/) {
  return render(material);
}

std::string choices(std::string_view Format::*spelling) {
  text::Strings all;
  for (const auto& format : report_formats()) all.emplace_back(format.*spelling);
  return text::join(all, ", ");
}

}  // namespace

const std::vector<Format>& report_formats() {
  static const std::vector<Format> formats{{"table", ".txt", render_for_terminal},
                                           {"json", ".json", unstyled<render_json>},
                                           {"markdown", ".md", unstyled<render_markdown>},
                                           {"html", ".html", unstyled<render_html>},
                                           {"junit", ".xml", unstyled<render_junit>}};
  return formats;
}

const Format& format_named(const std::string& name) {
  for (const auto& format : report_formats()) {
    if (format.name == name) return format;
  }
  throw InputError("--format " + name + ": the formats are " + choices(&Format::name));
}

const Format& format_of_file(const std::string& path) {
  for (const auto& format : report_formats()) {
    if (text::lower(path).ends_with(format.extension)) return format;
  }
  throw InputError("-o " + path + ": the extension chooses the format, and must be one of " +
                   choices(&Format::extension));
}

}  // namespace clprobe
