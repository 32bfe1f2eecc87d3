#include "cli/help.hpp"

#include "render/style.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

constexpr const char* exit_codes = R"(
Exit status:
  0    a report was made, and no gate failed (oddities alone do not fail)
  1    a gate failed
  2    bad usage, a bad input file, or an output that cannot be written
  3    no device could run a kernel (the report is still written)
  130  interrupted (the partial report is still written)
)";

std::string row(const std::string& name, const std::string& meaning, std::size_t columns) {
  return Style().paragraph("  " + text::padded(name + " ", columns), meaning);
}

std::string usage(const Command& command) {
  auto line = "clprobe " + command.name + " [OPTIONS]";
  for (const auto& option : command.options) {
    if (!option.names.starts_with('-')) line += " " + option.names;
  }
  return line;
}

std::string options_and_examples(const Command& command) {
  constexpr std::size_t columns = 22;
  std::string help;
  for (const auto& option : command.options) {
    const auto name = text::replace_all(option.names, ",", ", ") + " " + option.value_name;
    const auto choices = option.choices.empty() ? "" : ": " + text::join(option.choices, ", ");
    help += row(name, option.help + choices, columns);
  }
  help += row("-h, --help", "Show this help", columns) + "\nExamples:\n";
  for (const auto& example : command.examples) {
    help += "  " + example.command + "\n" + Style().paragraph("      ", example.purpose);
  }
  return help;
}

}  // namespace

std::string general_help() {
  std::string help =
      "clprobe finds out what OpenCL drivers really do.\n\n"
      "Usage: clprobe [COMMAND] [OPTIONS]\n"
      "       clprobe --version\n\n"
      "Commands ('clprobe COMMAND --help' says more):\n";
  for (const auto& command : all_commands()) help += row(command.name, command.summary, 10);
  return help + "\nWith no command, clprobe runs 'run', which takes:\n" +
         options_and_examples(all_commands().front()) + exit_codes;
}

std::string command_help(const Command& command) {
  return Style().paragraph("", command.summary + ".") + "\nUsage: " + usage(command) + "\n\n" +
         options_and_examples(command);
}

}  // namespace clprobe
