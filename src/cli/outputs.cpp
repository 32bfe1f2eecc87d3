#include "cli/outputs.hpp"

#include <system_error>

#include "analysis/fact_limits.hpp"
#include "analysis/known.hpp"
#include "analysis/oddities.hpp"
#include "analysis/privacy.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/version.hpp"
#include "model/input_error.hpp"
#include "os/files.hpp"
#include "os/system.hpp"

namespace clprobe {

void check_writable(const std::string& path) {
  try {
    os::check_replaceable(path);
  } catch (const std::system_error& error) {
    throw InputError(std::string("cannot write ") + error.what());
  }
}

void prepare_folder(const std::string& folder) {
  try {
    os::make_folder(folder);
  } catch (const std::system_error& error) {
    throw InputError(std::string("cannot create ") + error.what());
  }
  check_writable(folder + "/any-file");
}

Outputs::Outputs(const Arguments& arguments, std::FILE* stream)
    : stream_(stream),
      on_stream_(format_named(arguments.format)),
      files_(arguments.outputs),
      view_{arguments.all, least_impact(arguments)} {
  for (const auto& file : files_) {
    format_of_file(file);
    check_writable(file);
  }
}

void Outputs::write(Material material,
                    const std::function<std::string(const Style&)>& own_table) const {
  material.view = view_;
  const auto render = [&](const Format& format, const Style& style) {
    return own_table && format.name == "table" ? own_table(style) : format.render(material, style);
  };
  text::Strings errors;
  for (const auto& file : files_) {
    try {
      os::replace_file(file, render(format_of_file(file), Style()));
    } catch (const std::system_error& error) {
      errors.push_back(std::string("cannot write ") + error.what());
    }
  }
  try {
    print(render(on_stream_, style_for(stream_)), stream_);
  } catch (const InputError& error) {
    errors.emplace_back(error.what());
  }
  if (!errors.empty()) throw InputError(text::join(errors, "\n"));
}

void finish_report(Report& report) {
  report.tool["name"] = "clprobe";
  report.tool["version"] = tool_version();
  mask_identity(report, {os::home_folder(), os::user_name(), os::host_name()});
  for (auto& device : report.devices) {
    device.oddities = group_into_oddities(device.results);
    for (auto& oddity : device.oddities) oddity.known = known_about(oddity.id, &device);
    limit_facts(device);
    // So that every format is the same now as from the saved report.
    for (auto& fact : device.facts) make_whole_numbers_integers(fact.second);
  }
}

}  // namespace clprobe
