#include "cli/outputs.hpp"

#include <optional>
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
#include "text/format.hpp"

namespace clprobe {

namespace {

void check_distinct(const char* option, const text::Strings& outputs, const text::Strings& inputs) {
  for (const auto& output : outputs) {
    for (const auto& input : inputs) {
      if (output.empty() || !os::is_same_file(output, input)) continue;
      throw InputError(
          text::format("{} {} would replace {}, which this run reads. Choose another name", option,
                       output, input));
    }
  }
}

text::Strings named_inputs(const Arguments& arguments) {
  text::Strings inputs{arguments.baseline, arguments.loader, "/dev/stdin"};
  for (const auto* paths :
       {&arguments.operands, &arguments.kernels, &arguments.icds, &arguments.against})
    inputs.insert(inputs.end(), paths->begin(), paths->end());
  // A watched program may be given one as --input=FILE.
  for (const auto& word : arguments.operands) {
    if (text::contains(word, "=")) inputs.push_back(word.substr(word.find('=') + 1));
  }
  return inputs;
}

}  // namespace

void check_not_written(const Arguments& arguments, const text::Strings& inputs) {
  check_distinct("-o", arguments.outputs, inputs);
  check_distinct("--write-accept", {arguments.write_accept}, inputs);
}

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
  check_not_written(arguments, named_inputs(arguments));
  // --write-accept may update the file of --accept.
  check_distinct("-o", files_, {arguments.accept, arguments.write_accept});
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
  const auto style = style_for(stream_);
  std::optional<Report> whole;
  if (style.is_terminal && on_stream_.name == "table" && material.report != nullptr)
    material.report = &whole.emplace(for_terminal(*material.report));
  try {
    print(render(on_stream_, style), stream_);
  } catch (const InputError& error) {
    errors.emplace_back(error.what());
  }
  if (!errors.empty()) throw InputError(text::join(errors, "\n"));
}

void describe_tool(Fields& tool) {
  tool["name"] = "clprobe";
  tool["version"] = tool_version();
  if (const std::string commit = tool_commit(); !commit.empty()) tool["commit"] = commit;
}

void finish_report(Report& report) {
  describe_tool(report.tool);
  remove_users_secrets(report);
  mask_identity(report, {os::home_folder(), os::user_name(), os::host_name()});
  remove_folders_of_files(report);
  for (auto& device : report.devices) {
    device.oddities = group_into_oddities(device.results);
    for (auto& oddity : device.oddities) oddity.known = known_about(oddity.id, &device);
    limit_facts(device);
    // So that every format is the same now as from the saved report.
    for (auto& fact : device.facts) make_whole_numbers_integers(fact.second);
  }
}

}  // namespace clprobe
