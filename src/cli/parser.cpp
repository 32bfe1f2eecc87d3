#include "cli/parser.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>

#include "cli/console.hpp"
#include "cli/help.hpp"
#include "cli/version.hpp"
#include "model/input_error.hpp"
#include "os/files.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

constexpr double shortest_timeout = 0.001;
constexpr double longest_timeout = 86400;
constexpr double most_jobs = 256;

std::string long_name(const Option& option) {
  return std::string(text::split(option.names, ',').back());
}

// Turns the words that CLI11 has found for an option into its value.
struct Assigner {
  const Option& option;
  const text::Strings& words;
  Arguments& arguments;

  double number(double least, double most, bool whole) const {
    char* end = nullptr;
    const double value = std::strtod(words.back().c_str(), &end);
    const bool in_range = value >= least && value <= most;
    if (*end != '\0' || !in_range || (whole && value != static_cast<int>(value))) {
      throw InputError(text::format("{} '{}' is not a {}number from {} to {}", long_name(option),
                                    words.back(), whole ? "whole " : "", least, most));
    }
    return value;
  }

  void operator()(bool Arguments::*flag) const { arguments.*flag = true; }
  void operator()(double Arguments::*seconds) const {
    arguments.*seconds = number(shortest_timeout, longest_timeout, false);
  }
  void operator()(std::size_t Arguments::*count) const {
    arguments.*count = static_cast<std::size_t>(number(1, most_jobs, true));
  }
  void operator()(std::string Arguments::*string) const {
    if (!option.choices.empty() && !text::has(option.choices, words.back())) {
      throw InputError(text::format("{} '{}' is not one of {}", long_name(option), words.back(),
                                    text::join(option.choices, ", ")));
    }
    // An unset shell variable must not turn a gate off unseen.
    if (words.back().empty() && option.value_name != "TEXT") {
      complain(long_name(option) + " is empty, and so is ignored");
    }
    arguments.*string = words.back();
  }
  void operator()(text::Strings Arguments::*list) const {
    for (const auto& word : words) {
      if (!option.comma_separated) {
        (arguments.*list).push_back(word);
        continue;
      }
      for (const auto piece : text::split(word, ',')) (arguments.*list).emplace_back(piece);
    }
  }
};

CLI::Option* declare(CLI::App& app, const Option& option) {
  if (std::holds_alternative<bool Arguments::*>(option.target)) {
    return app.add_flag(option.names)->disable_flag_override();
  }
  auto* declared =
      app.add_option(option.names)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  return option.is_operand() ? declared->expected(0, -1)->allow_extra_args() : declared;
}

[[noreturn]] void reject(const Command& command, const std::string& word) {
  text::Strings known;
  for (const auto& option : command.options) known.push_back(long_name(option));
  const auto guess = text::closest(word.substr(0, word.find('=')), known);
  throw InputError(
      text::format("'clprobe {}' does not take '{}'.{} See 'clprobe {} --help'.", command.name,
                   word, guess.empty() ? "" : " Did you mean '" + guess + "'?", command.name));
}

Arguments parse_arguments(const Command& command, text::Strings words) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  app.allow_windows_style_options(false);
  std::vector<CLI::Option*> declared;
  for (const auto& option : command.options) declared.push_back(declare(app, option));
  std::reverse(words.begin(), words.end());
  try {
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    throw InputError(text::format("{}. See 'clprobe {} --help'.", error.what(), command.name));
  }
  for (const auto& word : app.remaining()) {
    if (word != "--") reject(command, word);
  }
  Arguments arguments;
  for (std::size_t i = 0; i < declared.size(); ++i) {
    const auto& option = command.options[i];
    if (declared[i]->count() > 0)
      std::visit(Assigner{option, declared[i]->results(), arguments}, option.target);
  }
  return arguments;
}

// Null if the word is meant for `run`.
const Command* command_named(const std::string& word) {
  text::Strings names;
  for (const auto& command : all_commands()) {
    if (command.name == word) return &command;
    names.push_back(command.name);
  }
  if (word.find_first_of("-./\\") != std::string::npos || os::exists(word)) return nullptr;
  const auto guess = text::closest(word, names);
  throw InputError(text::format("'{}' is neither a command nor a file.{} See 'clprobe --help'.",
                                word, guess.empty() ? "" : " Did you mean '" + guess + "'?"));
}

}  // namespace

Invocation parse_command_line(text::Strings words) {
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const auto* named = words.empty() ? nullptr : command_named(words.front());
  if (named != nullptr) words.erase(words.begin());
  const text::Strings options(words.begin(), std::find(words.begin(), words.end(), "--"));
  if (text::has(options, "--help") || text::has(options, "-h")) {
    return {.answer = named != nullptr ? command_help(*named) : general_help()};
  }
  if (text::has(options, "--version"))
    return {.answer = text::format("clprobe {}\n", tool_version())};
  const auto& command = named != nullptr ? *named : all_commands().front();
  auto arguments = parse_arguments(command, std::move(words));
  if (named == nullptr && !arguments.operands.empty()) {
    if (const auto* late = command_named(arguments.operands.front())) {
      throw InputError(text::format("the command comes first: clprobe {} [OPTIONS]", late->name));
    }
  }
  return {&command, std::move(arguments)};
}

}  // namespace clprobe
