#include "cli/completions.hpp"

#include <cstdint>

#include "cli/command.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

// What can follow an option, or stand as an operand.
enum class Candidates : std::uint8_t { none, choices, files, probes };

constexpr const char* listing_probes = "clprobe probes --deep | cut -d ' ' -f 1";

Candidates candidates_for(const Option& option) {
  const auto& placeholder = option.is_operand() ? option.names : option.value_name;
  if (!option.choices.empty()) return Candidates::choices;
  if (placeholder == "ID" || placeholder == "PATTERN") return Candidates::probes;
  for (const auto* path : {"FILE", "PATH", "DIR", "REPORT"}) {
    if (placeholder.starts_with(path)) return Candidates::files;
  }
  return Candidates::none;
}

std::string command_names(std::size_t first = 0) {
  text::Strings names;
  for (std::size_t i = first; i < all_commands().size(); ++i) {
    names.push_back(all_commands()[i].name);
  }
  return text::join(names, " ");
}

// All three shells read this as one word.
std::string shell_quoted(const std::string& words) {
  return "'" + text::replace_all(words, "'", "'\\''") + "'";
}

std::string bash_action(const Option& option) {
  switch (candidates_for(option)) {
    case Candidates::choices:
      return "words=" + shell_quoted(text::join(option.choices, " "));
    case Candidates::probes:
      return text::format("words=$({})", listing_probes);
    case Candidates::files:
      return "compopt -o default 2>/dev/null";
    case Candidates::none:
      break;
  }
  return ":";
}

std::string bash_cases(const Command& command) {
  std::string cases;
  std::string operands;
  std::string spellings = "--help";
  for (const auto& option : command.options) {
    if (option.is_operand()) {
      operands = text::format("    {}:*) {} ;;\n", command.name, bash_action(option));
      continue;
    }
    spellings += " " + text::replace_all(option.names, ",", " ");
    if (option.value_name.empty()) continue;
    for (const auto name : text::split(option.names, ',')) {
      cases += text::format("    {}:{}:*) {} ;;\n", command.name, name, bash_action(option));
    }
  }
  return cases + text::format("    {}:*:-*) words='{}' ;;\n", command.name, spellings) + operands;
}

std::string zsh_action(const Option& option) {
  switch (candidates_for(option)) {
    case Candidates::choices:
      return "(" + text::join(option.choices, " ") + ")";
    case Candidates::probes:
      return "_clprobe_probes";
    case Candidates::files:
      return "_files";
    case Candidates::none:
      break;
  }
  return " ";
}

std::string zsh_case(const Command& command) {
  auto line = text::format("    {}) _arguments '--help[Show help]'", command.name);
  for (const auto& option : command.options) {
    const auto help = text::replace_all(text::replace_all(option.help, "[", "\\["), "]", "\\]");
    for (const auto name : text::split(option.names, ',')) {
      auto spec = option.is_operand() ? "*" : text::format("*{}[{}]", name, help);
      if (option.is_operand() || !option.value_name.empty()) spec += ":value:" + zsh_action(option);
      line += " \\\n      " + shell_quoted(spec);
    }
  }
  return line + " ;;\n";
}

std::string fish_action(const Option& option) {
  switch (candidates_for(option)) {
    case Candidates::choices:
      return " -f -a " + shell_quoted(text::join(option.choices, " "));
    case Candidates::probes:
      return text::format(" -f -a \"({})\"", listing_probes);
    case Candidates::files:
      return " -F";
    case Candidates::none:
      break;
  }
  return " -f";
}

std::string fish_line(const std::string& condition, const Option& option) {
  auto line = "complete -c clprobe -n " + shell_quoted(condition);
  if (option.is_operand()) return line + fish_action(option) + "\n";
  for (const auto name : text::split(option.names, ',')) {
    line += name.starts_with("--") ? text::format(" -l {}", name.substr(2))
                                   : text::format(" -s {}", name.substr(1));
  }
  if (!option.value_name.empty()) line += " -r" + fish_action(option);
  return line + " -d " + shell_quoted(option.help) + "\n";
}

}  // namespace

std::string bash_completion() {
  std::string cases;
  for (const auto& command : all_commands()) cases += bash_cases(command);
  return text::format(R"(_clprobe() {{
  local commands='{}' command=run words=
  local typed=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}}
  if [ "$COMP_CWORD" -eq 1 ]; then
    words=$commands
  elif [[ " $commands " == *" ${{COMP_WORDS[1]}} "* ]]; then
    command=${{COMP_WORDS[1]}}
  fi
  case $command:$previous:$typed in
{}  esac
  # shellcheck disable=SC2207
  COMPREPLY=($(compgen -W "$words" -- "$typed"))
}}
complete -F _clprobe clprobe
)",
                      command_names(), cases);
}

std::string zsh_completion() {
  std::string cases;
  for (const auto& command : all_commands()) cases += zsh_case(command);
  return text::format(R"(#compdef clprobe

_clprobe_probes() {{ compadd -- $({}) }}

local -a names=({})
local name=run
if (( CURRENT == 2 )); then
  compadd -a names
elif (( ${{names[(Ie)$words[2]]}} )); then
  name=$words[2]
  shift words
  (( CURRENT-- ))
fi
case $name in
{}esac
)",
                      listing_probes, command_names(), cases);
}

std::string fish_completion() {
  std::string script = "complete -c clprobe -f -s h -l help -d 'Show help'\n";
  for (const auto& command : all_commands()) {
    script += text::format("complete -c clprobe -n __fish_use_subcommand -f -a {} -d {}\n",
                           command.name, shell_quoted(command.summary));
    const auto condition = &command == &all_commands().front()
                               ? "not __fish_seen_subcommand_from " + command_names(1)
                               : "__fish_seen_subcommand_from " + command.name;
    for (const auto& option : command.options) script += fish_line(condition, option);
  }
  return script;
}

}  // namespace clprobe
