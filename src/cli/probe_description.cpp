#include "cli/probe_description.hpp"

#include <algorithm>

#include "text/format.hpp"

namespace clprobe {
namespace {

constexpr const char* reference_introduction = R"(# Probes

This page lists what clprobe checks. To see one probe's kernel, prerequisites and workaround:

```sh
clprobe explain printf.double
```

A default run has {} probes. `--deep` adds {} that are slow or need much memory. Most of those write
the algorithms in further ways, and are not listed here: `clprobe probes --deep --only algorithms`
shows them.

Each id links to the part of the specification that it rests on. The last two columns give the
[severity and impact](reading-a-report.md#oddities) of a failure.

This page is written by `clprobe generate probes -o docs/probes.md`.
)";

std::string reference_cell(std::string words) {
  for (const std::string mark : {"\\", "|", "*", "__", "<", "["}) {
    words = text::replace_all(words, mark, "\\" + mark);
  }
  return words;
}

}  // namespace

Document describe_probe(const Probe& probe) {
  text::Strings needs;
  for (const auto& need : probe.needs) needs.push_back(need.what);
  return {{"id", probe.id},       {"summary", probe.summary}, {"severity", name_of(probe.severity)},
          {"spec", probe.spec},   {"advice", probe.advice},   {"needs", needs},
          {"after", probe.after}, {"deep", probe.deep},       {"impact", name_of(probe.impact)}};
}

std::string probe_reference(const Catalog& catalog) {
  const auto& probes = catalog.probes();
  const auto deep = static_cast<std::size_t>(
      std::count_if(probes.begin(), probes.end(), [](const Probe& probe) { return probe.deep; }));
  auto page = text::format(reference_introduction, probes.size() - deep, deep);
  std::string area;
  for (const auto& probe : probes) {
    if (probe.deep && !probe.traits.empty()) continue;
    if (area_of(probe.id) != area) {
      area = area_of(probe.id);
      page += "\n## " + area +
              "\n\n| Probe | Checks that | Needs | A failure is a | Impact, up to |\n"
              "| --- | --- | --- | --- | --- |\n";
    }
    page += text::format("| [{}]({}){} | {} | {} | {} | {} |\n", probe.id, probe.spec,
                         probe.deep ? " (deep)" : "", reference_cell(probe.summary),
                         reference_cell(to_text(describe_probe(probe)["needs"])),
                         name_of(probe.severity), name_of(probe.impact));
  }
  return page;
}

}  // namespace clprobe
