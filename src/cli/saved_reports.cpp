#include "cli/saved_reports.hpp"

#include <system_error>

#include "analysis/gates.hpp"
#include "cli/console.hpp"
#include "model/input_error.hpp"
#include "model/report_reader.hpp"
#include "model/saved_text.hpp"
#include "os/files.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

// CI systems unpack each artifact into a folder of its own. Links may lead in circles.
constexpr int deepest_folder = 3;

void collect(const std::string& folder, int depth, text::Strings& files) {
  for (auto& path : os::list_folder(folder)) {
    const bool is_hidden = path[path.find_last_of("/\\") + 1] == '.';
    if (is_hidden) continue;
    if (os::is_folder(path)) {
      if (depth < deepest_folder) collect(path, depth + 1, files);
    } else if (text::lower(path).ends_with(".json")) {
      files.push_back(std::move(path));
    }
  }
}

template <class Parse>
auto load(const std::string& path, const std::string& what, std::size_t most_mib, Parse parse) {
  exit_when_out_of_memory(path);
  const auto largest = most_mib << 20U;
  try {
    if (os::is_folder(path)) throw InputError("it is a folder, not " + what);
    const bool is_too_large = os::file_size(path) > largest;
    auto bytes = is_too_large ? "" : os::read_file(path, largest + 1);
    if (is_too_large || bytes.size() > largest)
      throw InputError(text::format("it is larger than {} MiB, the limit for {}", most_mib, what));
    return parse(std::move(bytes));
  } catch (const InputError& error) {
    throw InputError(path + ": " + error.what());
  } catch (const std::system_error& error) {
    throw InputError(std::string("cannot read ") + error.what());
  }
}

}  // namespace

Report load_report(const std::string& path) { return load(path, "a report", 64, read_report); }

AcceptedFailures load_accepted(const std::string& path) {
  return load(path, "a list of accepted failures", 1,
              [](std::string bytes) { return AcceptedFailures(text_in(std::move(bytes))); });
}

Report load_baseline(const std::string& path) {
  auto baseline = load_report(path);
  if (const auto why = why_unfit_as_baseline(baseline); !why.empty())
    throw InputError(path + ": " + why + ", so it cannot serve as a baseline");
  return baseline;
}

void check_overlap(const std::string& path, const Report& baseline, const DeviceReport& device,
                   const std::string& origin) {
  if (device.results.empty() || has_a_probe_of(baseline, device)) return;
  throw InputError(path + ": it has run none of the probes of " + origin +
                   ", so there is nothing to compare. Make it with the same files and --only");
}

text::Strings report_files(const text::Strings& paths) {
  text::Strings files;
  for (const auto& path : paths) {
    if (!os::is_folder(path)) {
      files.push_back(path);
      continue;
    }
    const auto count_before = files.size();
    try {
      collect(path, 0, files);
    } catch (const std::system_error& error) {
      throw InputError(std::string("cannot read ") + error.what());
    }
    if (files.size() == count_before) throw InputError(path + ": the folder holds no .json file");
  }
  return files;
}

}  // namespace clprobe
