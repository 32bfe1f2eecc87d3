#include "cli/leads.hpp"

#include <algorithm>

#include "analysis/known.hpp"
#include "battery.hpp"
#include "cli/catalogs.hpp"
#include "cli/console.hpp"
#include "kernel_source/triggers.hpp"
#include "launch/loading.hpp"
#include "model/input_error.hpp"
#include "os/paths.hpp"
#include "os/system.hpp"
#include "pool/worker_process.hpp"
#include "probe/selection.hpp"
#include "runner/findings.hpp"
#include "text/format.hpp"
#include "text/paths.hpp"

namespace clprobe {
namespace {

using kernel_source::Constructs;

using PathsToShow = std::map<std::string, std::string>;  // by real path

// As the user has typed them, if they are in a kernel's folder. Where -I leads is private, so any
// other header goes by as little of its path as tells it apart.
PathsToShow paths_to_show(const std::vector<launch::LoadedFile>& files) {
  std::set<std::string> all;
  PathsToShow shown;
  const auto home = os::home_folder() + "/";
  for (const auto& file : files) {
    auto typed = file.path;
    if (home.size() > 2 && typed.starts_with(home)) typed = "~/" + typed.substr(home.size());
    const auto own = os::real_path(file.path);
    const auto folder = own.substr(0, own.size() - text::path_tail(own).size());
    shown[own] = typed;
    typed.resize(typed.size() - text::path_tail(typed).size());
    for (const auto& [name, path] : file.includes.paths) {
      all.insert(path);
      if (path.starts_with(folder)) shown.try_emplace(path, typed + path.substr(folder.size()));
    }
  }
  shown.merge(text::distinct_tails(all));
  return shown;
}

void add_constructs(Constructs& all, const launch::LoadedFile& file, const PathsToShow& shown) {
  const auto& own = shown.at(os::real_path(file.path));
  const auto& paths = file.includes.paths;
  for (auto& [construct, occurrences] :
       constructs_in(kernel_source::Outline(file.program.content, file.options))) {
    auto& known = all[construct];
    for (auto& one : occurrences) {
      // A file may have line marks of its own.
      const auto path = paths.find(one.file);
      one.file = path != paths.end() ? shown.at(path->second)
                 : one.file.empty()  ? own
                                     : std::string(text::path_tail(one.file));
      known.push_back(std::move(one));
    }
  }
  for (const auto& option : text::words(file.options)) all[option].push_back({own, 1});
}

// They are no error, since another branch of an #if may be the one that counts.
void name_missing_headers(const std::vector<launch::LoadedFile>& files, const PathsToShow& shown) {
  std::set<std::string> named;
  for (const auto& file : files) {
    for (const auto& [from, line, operand] : file.includes.unfollowed) {
      if (!named.insert(operand).second) continue;
      complain(text::format(
          "{}:{}: --for cannot find the header {}, and has not searched it. Give its folder as in "
          "--options '-I DIR'",
          shown.at(file.includes.paths.at(from)), line, operand));
    }
  }
}

std::vector<Touch> touches_of(const Oddity& oddity, const DeviceReport& device,
                              const Constructs& constructs) {
  std::set<std::pair<std::string, std::size_t>> lines;
  for (const auto& id : oddity.probes) {
    const auto* result = device.result(id);
    const auto trigger = kernel_source::trigger_of(id, result != nullptr ? result->summary : "");
    for (const auto& one : trigger.occurrences_in(constructs)) lines.emplace(one.file, one.line);
  }
  std::vector<Touch> touches;
  for (const auto& [file, line] : lines) touches.push_back({file, line});
  return touches;
}

bool holds_trigger(const Constructs& constructs, std::string_view id, std::string_view summary) {
  return !kernel_source::trigger_of(id, summary).occurrences_in(constructs).empty();
}

// Those that end as the kernel does come first, and then those whose trigger takes most.
text::Strings most_alike(const Result& own, const Constructs& constructs,
                         std::vector<Result> results) {
  constexpr std::size_t most_related = 2;
  std::erase_if(results, [&](const Result& one) {
    return !one.failed() || one.impact == Impact::pedantic ||
           !holds_trigger(constructs, one.id, one.summary);
  });
  const auto rank = [&](const Result& one) {
    return std::tuple(one.outcome != own.outcome, kernel_source::trigger_of(one.id, "").rank);
  };
  std::stable_sort(results.begin(), results.end(),
                   [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
  text::Strings ids;
  for (const auto& one : results) {
    if (ids.size() < most_related && rank(one) == rank(results.front())) ids.push_back(one.id);
  }
  return ids;
}

}  // namespace

UsersKernels::UsersKernels(const Arguments& arguments) {
  if (arguments.kernels.empty()) return;
  const auto [files, problems] = launch::load_files(file_choice(arguments, arguments.kernels));
  if (os::interrupted()) throw Interrupted();
  if (files.empty() && !problems.empty()) throw InputError(text::join(problems, "\n"));
  for (const auto& problem : problems) complain(problem);
  has_problems_ = !problems.empty();
  auto& constructs = constructs_.emplace();
  const auto shown = paths_to_show(files);
  name_missing_headers(files, shown);
  for (const auto& file : files) {
    if (!file.program.is_binary) add_constructs(constructs, file, shown);
    if (os::interrupted()) throw Interrupted();
  }
  if (!constructs.contains("kernel") && !constructs.contains("__kernel"))
    complain(
        "--for finds no kernel there. It reads files of OpenCL C, and not strings in host code");
}

void UsersKernels::mark(Report& report) const {
  if (!constructs_) return;
  for (auto& device : report.devices) {
    for (auto& oddity : device.oddities) oddity.touches = touches_of(oddity, device, *constructs_);
  }
}

void point_to_probes(const std::vector<FailingKernel>& kernels, const Target& target,
                     RunSettings settings) {
  if (kernels.empty() || os::interrupted()) return;
  std::vector<Constructs> constructs;
  for (const auto& kernel : kernels) {
    const auto& program = kernel.program;
    const auto& [is_binary, content, file, line] = program->program;
    constructs.push_back(constructs_in(
        kernel_source::Outline(is_binary ? "" : content, program->options), kernel.name));
  }
  const auto battery = probes::battery();
  Selection selection;
  for (const auto& probe : battery.probes()) {
    const auto holds_it = [&](const Constructs& one) { return holds_trigger(one, probe.id, ""); };
    // What no recorded driver fails is not worth the wait.
    if (!probe.deep && !known_about(probe.id).value_or(Known()).seen_on.empty() &&
        std::any_of(constructs.begin(), constructs.end(), holds_it))
      selection.only.push_back(probe.id);
  }
  if (selection.only.empty()) return;
  const auto plan = make_plan(probes_to_run(battery, selection));
  settings.takes_risks = false;
  const auto results =
      sum_up(plan, std::move(probe_devices({target}, plan, settings).front().evidence), false)
          .results;
  for (std::size_t i = 0; i < kernels.size(); ++i)
    kernels[i].result->related = most_alike(*kernels[i].result, constructs[i], results);
}

}  // namespace clprobe
