#pragma once

#include <cstdio>
#include <functional>
#include <string>

#include "cli/command.hpp"
#include "render/formats.hpp"

namespace clprobe {

// Where the report of a command goes: a stream, and the -o files.
class Outputs {
 public:
  // Throws InputError now for a file that could not be written later, or is an input.
  explicit Outputs(const Arguments& arguments, std::FILE* stream = stdout);

  // Tries them all, so that one failure loses nothing else. Then throws InputError if any failed.
  // A command that has a table of its own passes that.
  void write(Material material,
             const std::function<std::string(const Style&)>& own_table = {}) const;

 private:
  std::FILE* stream_;
  const Format& on_stream_;
  text::Strings files_;
  View view_;
};

// Throws InputError if -o or --write-accept names one of these, under whatever name. Outputs checks
// those on the command line, and a command the files that they lead to.
void check_not_written(const Arguments& arguments, const text::Strings& inputs);
// Throws InputError.
void check_writable(const std::string& path);
// Creates the folder. Throws InputError if files cannot be written there.
void prepare_folder(const std::string& folder);

// Adds clprobe's name, version and commit.
void describe_tool(Fields& tool);
// Adds what clprobe knows of itself, takes out what is private, and groups the oddities.
void finish_report(Report& report);

}  // namespace clprobe
