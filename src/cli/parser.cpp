#include "cli/parser.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <functional>

#include "cli/console.hpp"
#include "cli/help.hpp"
#include "cli/version.hpp"
#include "model/input_error.hpp"
#include "os/files.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

std::string long_name(const Option& option) {
  return std::string(text::split(option.names, ',').back());
}

// The library's check, with a message that says what is allowed.
CLI::Validator refusing(const CLI::Validator& check, const std::string& allowed) {
  const auto complaint = [=](std::string& word) {
    return check(word).empty() ? "" : text::format("'{}' is not {}", word, allowed);
  };
  return {complaint, ""};
}

// Binds an option to its member of the arguments.
struct Declarer {
  CLI::App& app;
  const Option& option;
  Arguments& arguments;

  template <class T>
  CLI::Option* single(T Arguments::*member) const {
    return app.add_option(option.names, arguments.*member)->take_last();
  }
  void operator()(bool Arguments::*flag) const {
    app.add_flag(option.names, arguments.*flag)->disable_flag_override();
  }
  void operator()(double Arguments::*seconds) const {
    single(seconds)->check(
        refusing(CLI::Range(0.001, 86400.0) & !CLI::IsMember({"nan"}, CLI::ignore_case),
                 "a number from 0.001 to 86400"));
  }
  void operator()(std::size_t Arguments::*count) const {
    single(count)->check(refusing(CLI::Range(1, 256), "a whole number from 1 to 256"));
  }
  // The library would take "-1" for the largest number, and "010" for 8.
  void operator()(std::optional<std::uint64_t> Arguments::*number) const {
    app.add_option(option.names)
        ->take_last()
        ->each([&target = arguments.*number](const std::string& word) {
          const auto* end = word.data() + word.size();
          const auto [stop, error] = std::from_chars(word.data(), end, target.emplace());
          if (stop != end || error != std::errc())
            throw CLI::ValidationError("'" + word + "' is not a whole number from 0 to 2^64 - 1");
        });
  }
  void operator()(std::string Arguments::*string) const {
    auto* declared = single(string);
    if (!option.choices.empty()) {
      declared->check(
          refusing(CLI::IsMember(option.choices), "one of " + text::join(option.choices, ", ")));
    }
    // Neither an unset shell variable nor a later option may turn a gate off unseen.
    declared->each([&option = option, first = std::string()](const std::string& word) mutable {
      const auto name = long_name(option);
      if (option.is_gate && word.empty())
        throw InputError(name + " is empty. Leave it out to run without that gate");
      if (option.is_gate && !first.empty() && word != first)
        throw InputError(text::format("{} is given twice, as '{}' and '{}'", name, first, word));
      if (word.empty() && option.value_name != "TEXT")
        complain(name + " is empty, and so is ignored");
      first = word;
    });
  }
  // The library's own splitting would drop an empty piece, which is to be refused.
  void operator()(text::Strings Arguments::*list) const {
    auto* declared = app.add_option(option.names)->take_all();
    if (option.is_operand()) declared->expected(0, -1)->allow_extra_args();
    declared->each([&words = arguments.*list, splits = option.comma_separated](const auto& word) {
      for (const auto piece : text::split(word, splits ? ',' : '\0')) words.emplace_back(piece);
    });
  }
};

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
  Arguments arguments;
  for (const auto& option : command.options)
    std::visit(Declarer{app, option, arguments}, option.target);
  // The library would take "[a,b]" apart, even there.
  const auto dashes = std::find(words.begin(), words.end(), "--");
  const text::Strings operands(dashes + (dashes != words.end() ? 1 : 0), words.end());
  words.erase(dashes, words.end());
  std::reverse(words.begin(), words.end());
  try {
    app.parse(words);
  } catch (const CLI::ValidationError& error) {
    throw InputError(text::replace_all(error.what(), ": '", " '"));
  } catch (const CLI::ParseError& error) {
    throw InputError(text::format("{}. See 'clprobe {} --help'.", error.what(), command.name));
  }
  if (app.remaining_size() > 0) reject(command, app.remaining().front());
  if (!operands.empty() && std::none_of(command.options.begin(), command.options.end(),
                                        std::mem_fn(&Option::is_operand)))
    reject(command, operands.front());
  arguments.operands.insert(arguments.operands.end(), operands.begin(), operands.end());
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
    return {.answer = text::format("clprobe {}\n", version_and_commit())};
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
