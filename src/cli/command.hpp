#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "text/strings.hpp"

// Commands are data, from which the parser, the help, the man page and the completions are made.
namespace clprobe {

enum class ExitCode : int {
  success = 0,
  gate_failed = 1,
  bad_input = 2,
  no_device = 3,
  interrupted = 130,
};

// Every option of every command.
struct Arguments {
  text::Strings operands;
  std::string format = "table";
  text::Strings outputs;
  text::Strings devices;
  text::Strings icds;
  std::string loader;
  text::Strings only;
  text::Strings skip;
  bool quick = false;
  bool deep = false;
  double timeout = 20;
  std::size_t jobs = 0;  // 0 leaves it to clprobe
  std::string fail_on;
  std::string baseline;
  text::Strings requirements;
  std::string accept;
  std::string write_accept;
  std::string impact;
  bool all = false;
  std::string label;
  text::Strings properties;
  std::string build_options;
  std::string repro_folder;
  double seconds = 0;  // 0 if it is not given
  std::optional<std::uint64_t> count;
  std::optional<std::uint64_t> seed;
  std::string save_folder;
  std::string emit_folder;
  text::Strings against;
  std::optional<std::uint64_t> max_size;
  text::Strings kernels;  // of --for
  text::Strings launches;
  text::Strings targets;
  bool keep_caches = false;
  bool from_source = false;
  bool force = false;
  bool no_confirm = false;
  bool in_process = false;
  bool keep_logs = false;
};

struct Option {
  // An option's spellings, as in "-o,--output", or the name of the operands, as in "FILE".
  std::string names;
  std::string value_name;  // "" for a flag or the operands
  std::string help;
  std::variant<bool Arguments::*, std::string Arguments::*, text::Strings Arguments::*,
               double Arguments::*, std::size_t Arguments::*,
               std::optional<std::uint64_t> Arguments::*>
      target;
  text::Strings choices = {};
  bool comma_separated = false;
  bool is_gate = false;  // so it must be neither empty nor overridden

  bool is_operand() const { return !names.starts_with('-'); }
};

struct Example {
  std::string command;
  std::string purpose;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  std::vector<Example> examples;
  // Throws InputError.
  ExitCode (*run)(const Arguments& arguments);
};

// `run` is first, and is the default.
const std::vector<Command>& all_commands();

Command run_command();
Command fuzz_command();
Command watch_command();
Command reduce_command();
Command list_command();
Command info_command();
Command doctor_command();
Command probes_command();
Command explain_command();
Command repro_command();
Command show_command();
Command compare_command();
Command generate_command();

}  // namespace clprobe
