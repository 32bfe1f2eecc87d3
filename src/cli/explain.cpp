#include "analysis/known.hpp"
#include "cli/catalogs.hpp"
#include "cli/console.hpp"
#include "cli/facts.hpp"
#include "cli/options.hpp"
#include "cli/probe_description.hpp"
#include "model/json.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

using Rows = std::initializer_list<std::pair<const char*, const char*>>;

// Each row is a label and the name of a field.
std::string labelled_fields(const Document& described, Rows rows, const Style& style) {
  std::string page;
  for (const auto& [label, name] : rows) {
    const auto value = to_text(described.value(Document::json_pointer(name), Document("")));
    if (!value.empty()) page += style.paragraph(text::padded(label, 15), value);
  }
  return page;
}

std::string as_text(const Probe& probe, const Document& described, const Style& style) {
  auto page = style.bold(probe.id) + "\n\n" +
              labelled_fields(described,
                              {{"Checks that", "/summary"},
                               {"A failure is", "/severity"},
                               {"Impact, up to", "/impact"},
                               {"Seen on", "/known/seen_on"},
                               {"Not on", "/known/absent_on"},
                               {"Suggestion", "/advice"},
                               {"Needs", "/needs"},
                               {"Runs after", "/after"},
                               {"Build options", "/options"},
                               {"Specification", "/spec"}},
                              style);
  if (probe.kernel.source) page += "\n" + style.bold("Kernel") + "\n\n";
  const auto source = probe.kernel.text();
  for (const auto line : text::lines(source)) {
    page += line.empty() ? "\n" : "  " + text::printable(line) + "\n";
  }
  return page;
}

ExitCode explain(const Arguments& arguments) {
  const auto catalog = load_catalog({}).catalog;
  const auto& name = sole_operand(arguments, "probe id or fact");
  if (const auto fact = describe_fact(text::lower(name), catalog)) {
    print(arguments.format == "json"
              ? json_text(*fact)
              : labelled_fields(
                    *fact, {{"Fact", "/fact"}, {"Meaning", "/meaning"}, {"Tested by", "/probes"}},
                    stdout_style()));
    return ExitCode::success;
  }
  const auto& probe = probe_with_id(catalog, name);
  auto described = describe_probe(probe);
  if (const auto known = known_about(probe.id))
    described["known"] = {{"seen_on", known->seen_on}, {"absent_on", known->absent_on}};
  described["options"] = text::trim(probe.kernel.options + " " + probe.kernel.own_options);
  described["kernel"] = probe.kernel.text();
  print(arguments.format == "json" ? json_text(described)
                                   : as_text(probe, described, stdout_style()));
  return ExitCode::success;
}

}  // namespace

Command explain_command() {
  return {"explain",
          "Show what a probe checks, and where it is known to fail; or what a fact means",
          {{"ID", "", "The probe or the fact, as a report names it", &Arguments::operands},
           option::table_or_json()},
          {{"clprobe explain smoke.launch", "Read what one probe does"},
           {"clprobe explain max_group_size", "Read what a fact means"}},
          explain};
}

}  // namespace clprobe
