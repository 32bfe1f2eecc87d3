#include "cli/help.hpp"

#include "render/style.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

std::string help_row(const std::string& name, const std::string& meaning, std::size_t columns) {
  return Style().paragraph("  " + text::padded(name + " ", columns), meaning);
}

std::string options_and_examples(const Command& command) {
  constexpr std::size_t columns = 22;
  std::string help;
  for (const auto& option : command.options)
    help += help_row(spelling_of(option), meaning_of(option), columns);
  help += help_row("-h, --help", "Show this help", columns) + "\nExamples:\n";
  for (const auto& example : command.examples) {
    help += "  " + example.command + "\n" + Style().paragraph("      ", example.purpose);
  }
  return help;
}

}  // namespace

std::string usage_of(const Command& command) {
  auto line = "clprobe " + command.name + " [OPTIONS]";
  for (const auto& option : command.options) {
    if (option.is_operand()) line += " " + option.names;
  }
  return line;
}

std::string spelling_of(const Option& option) {
  return std::string(
      text::trim(text::replace_all(option.names, ",", ", ") + " " + option.value_name));
}

std::string meaning_of(const Option& option) {
  return option.help + (option.choices.empty() ? "" : ": " + text::join(option.choices, ", "));
}

std::string general_help() {
  std::string help =
      "clprobe finds out what OpenCL drivers really do, and whether your program or\n"
      "its driver is at fault.\n\n"
      "Usage: clprobe [COMMAND] [OPTIONS]\n"
      "       clprobe --version\n\n"
      "Commands ('clprobe COMMAND --help' says more):\n";
  for (const auto& command : all_commands()) help += help_row(command.name, command.summary, 10);
  help += "\nWith no command, clprobe runs 'run', which takes:\n" +
          options_and_examples(all_commands().front()) + "\nExit status:\n";
  for (const auto& [code, meaning] : exit_code_meanings) {
    help += help_row(std::to_string(static_cast<int>(code)), meaning, 5);
  }
  return help;
}

std::string command_help(const Command& command) {
  return Style().paragraph("", command.summary + ".") + "\nUsage: " + usage_of(command) + "\n\n" +
         options_and_examples(command);
}

}  // namespace clprobe
