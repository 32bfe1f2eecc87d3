#include "watch/processes.hpp"

#include <map>
#include <set>
#include <span>

#include "os/paths.hpp"
#include "os/system.hpp"
#include "recorder/recording.hpp"
#include "text/strings.hpp"

namespace clprobe::watch {
namespace {

template <class Entries>
std::map<std::string, std::string> by_name(const Entries& entries) {
  std::map<std::string, std::string> variables;
  for (const std::string_view entry : entries) {
    if (const auto sign = entry.find('='); sign != entry.npos && sign > 0)
      variables.emplace(entry.substr(0, sign), entry.substr(sign + 1));
  }
  return variables;
}

Variables changes_in(std::span<const std::string_view> entries, const Variables& given) {
  auto before = by_name(os::environment());
  auto after = by_name(entries);
  for (const auto& [name, value] : given) {
    before.erase(name);
    if (value) before[name] = *value;
  }
  // Shells set the first four. Workers cannot do without the others as clprobe has them.
  for (const auto* name : {"_", "SHLVL", "PWD", "OLDPWD", "TMPDIR", "OCL_ICD_VENDORS"}) {
    before.erase(name);
    after.erase(name);
  }
  Variables changes;
  for (const auto& [name, value] : before) {
    if (!after.contains(name)) changes.push_back({name, std::nullopt});
  }
  for (const auto& [name, value] : after) {
    if (!before.contains(name) || before[name] != value) changes.push_back({name, value});
  }
  return changes;
}

}  // namespace

std::vector<Process> read_processes(const std::string& folder, const Variables& given) {
  std::vector<Process> processes;
  for (const auto& file : os::unsorted_entries(folder)) {
    if (!file.ends_with(recording::process_suffix)) continue;
    const auto bytes = os::peek(file, SIZE_MAX);
    const auto texts = text::split(bytes, '\0');
    // It may have been killed while it wrote.
    if (texts.size() < 3 || texts[0].empty()) continue;
    Process process{std::string(texts[0]), std::string(texts[1])};
    std::size_t at = 2;
    for (; at + 1 < texts.size() && !texts[at].empty(); at += 2)
      process.failures.push_back({std::string(texts[at]), std::string(texts[at + 1])});
    process.changes = changes_in(std::span(texts).subspan(at), given);
    processes.push_back(std::move(process));
  }
  std::sort(processes.begin(), processes.end(), [](const Process& a, const Process& b) {
    return std::tie(a.loader, a.program) < std::tie(b.loader, b.program);
  });
  return processes;
}

std::string program_name(const std::string& command, const std::vector<Process>& processes) {
  // A script's own name says more than its interpreter's, so not every parent is passed over.
  const auto wrappers =
      text::words("chrt env ionice nice nohup numactl setsid stdbuf taskset time timeout");
  std::set<std::string> names;
  for (const auto& process : processes) names.insert(os::file_name(process.program));
  auto name = os::file_name(command);
  return text::has(wrappers, name) && names.size() == 1 ? *names.begin() : name;
}

}  // namespace clprobe::watch
