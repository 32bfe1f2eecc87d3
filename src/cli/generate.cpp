#include <algorithm>
#include <array>

#include "cli/catalogs.hpp"
#include "cli/completions.hpp"
#include "cli/console.hpp"
#include "cli/man_page.hpp"
#include "cli/options.hpp"
#include "cli/outputs.hpp"
#include "cli/probe_description.hpp"
#include "model/input_error.hpp"
#include "os/files.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

struct Generator {
  const char* name;
  std::string (*write)();
};

constexpr std::array<Generator, 5> generators{{
    {"man", man_page},
    {"bash", bash_completion},
    {"zsh", zsh_completion},
    {"fish", fish_completion},
    {"probes", [] { return probe_reference(load_catalog({}).catalog); }},
}};

text::Strings generator_names() {
  text::Strings names;
  for (const auto& generator : generators) names.emplace_back(generator.name);
  return names;
}

ExitCode generate(const Arguments& arguments) {
  const auto choices = text::join(generator_names(), ", ");
  const auto& name = sole_operand(arguments, "of " + choices);
  const auto* chosen = std::find_if(generators.begin(), generators.end(),
                                    [&](const Generator& each) { return each.name == name; });
  if (chosen == generators.end()) {
    throw InputError(text::format("'{}' is not one of {}", name, choices));
  }
  for (const auto& file : arguments.outputs) check_writable(file);
  for (const auto& file : arguments.outputs) os::replace_file(file, chosen->write());
  if (arguments.outputs.empty()) print(chosen->write());
  return ExitCode::success;
}

}  // namespace

Command generate_command() {
  return {"generate",
          "Print the man page, a shell's completions, or the probe reference",
          {{"WHAT", "", "Which of them", &Arguments::operands, generator_names()},
           option::output_instead()},
          {{"clprobe generate bash -o clprobe.bash", "Write completions for bash to source"}},
          generate};
}

}  // namespace clprobe
