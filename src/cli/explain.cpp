#include "cli/catalogs.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/probe_description.hpp"
#include "model/json.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

std::string as_text(const Probe& probe, const Document& described, const Style& style) {
  auto page = style.bold(probe.id) + "\n\n";
  for (const auto& [label, name] : {std::pair{"Checks that", "summary"},
                                    {"A failure is", "severity"},
                                    {"Workaround", "advice"},
                                    {"Needs", "needs"},
                                    {"Runs after", "after"},
                                    {"Build options", "options"},
                                    {"Specification", "spec"}}) {
    const auto value = to_text(described.at(name));
    if (!value.empty()) page += style.paragraph(text::padded(label, 15), value);
  }
  if (probe.kernel.source) page += "\n" + style.bold("Kernel") + "\n\n";
  const auto source = probe.kernel.text();
  for (const auto line : text::lines(source)) {
    page += line.empty() ? "\n" : "  " + text::printable(line) + "\n";
  }
  return page;
}

ExitCode explain(const Arguments& arguments) {
  const auto catalog = load_catalog({}).catalog;
  const auto& probe = probe_with_id(catalog, sole_operand(arguments, "probe id"));
  auto described = describe_probe(probe);
  described["options"] = text::trim(probe.kernel.options + " " + probe.kernel.own_options);
  described["kernel"] = probe.kernel.text();
  print(arguments.format == "json" ? json_text(described)
                                   : as_text(probe, described, stdout_style()));
  return ExitCode::success;
}

}  // namespace

Command explain_command() {
  return {"explain",
          "Show a probe's purpose, kernel, specification link and workaround",
          {{"ID", "", "The probe, as a report or 'clprobe probes' names it", &Arguments::operands},
           option::table_or_json()},
          {{"clprobe explain smoke.launch", "Read what one probe does"}},
          explain};
}

}  // namespace clprobe
