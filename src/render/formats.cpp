#include "render/formats.hpp"

#include "model/input_error.hpp"
#include "model/json.hpp"
#include "model/report_writer.hpp"
#include "render/table.hpp"
#include "text/strings.hpp"

namespace clprobe {
namespace {

std::string render_json(const Report& report, const Style& /*style*/) {
  return to_json(to_value(report));
}

std::string choices(std::string_view Format::*spelling) {
  text::Strings all;
  for (const auto& format : report_formats()) all.emplace_back(format.*spelling);
  return text::join(all, ", ");
}

}  // namespace

const std::vector<Format>& report_formats() {
  static const std::vector<Format> formats{{"table", ".txt", render_table},
                                           {"json", ".json", render_json}};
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
