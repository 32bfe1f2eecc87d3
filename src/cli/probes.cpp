#include <algorithm>

#include "cli/catalogs.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/probe_description.hpp"
#include "model/json.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

// One line each, however long, for the sake of grep.
std::string as_table(const std::vector<const Probe*>& probes) {
  constexpr std::size_t widest_id = 36;
  std::size_t columns = 0;
  for (const auto* probe : probes)
    columns = std::min(std::max(columns, probe->id.size()), widest_id);
  std::string table;
  for (const auto* probe : probes) {
    table += text::padded(probe->id, columns) + "  " + text::printable(probe->summary) +
             (probe->deep ? " (--deep)\n" : "\n");
  }
  return table;
}

ExitCode list_probes(const Arguments& arguments) {
  const auto catalog = load_catalog({}).catalog;
  const auto probes =
      named_probes(catalog, {arguments.only, arguments.skip, arguments.deep, arguments.quick});
  const auto describe = [](const Probe* probe) { return describe_probe(*probe); };
  print(arguments.format == "table" ? as_table(probes) : json_text(list_of(probes, describe)));
  return ExitCode::success;
}

}  // namespace

Command probes_command() {
  return {"probes",
          "List the probes",
          {option::table_or_json(),
           option::only(),
           option::skip(),
           option::quick(),
           {"--deep", "", "Include those that only 'run --deep' runs", &Arguments::deep}},
          {{"clprobe probes --only printf", "List the probes of one area"}},
          list_probes};
}

}  // namespace clprobe
