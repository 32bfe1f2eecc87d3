#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/result.hpp"

// The results of set-up checks, and the commands in their advice.
namespace clprobe {

using Verdicts = std::vector<Result>;

struct Problem {
  std::string summary;
  std::string advice;  // one line of words, and then a line for each command
  Severity severity = Severity::hazard;
};

// A check, and what it looks at.
struct Check {
  std::string id;
  std::string expected;
  std::string subject = {};

  Result passed(std::string observed) const;
  Result skipped(std::string reason) const;
  Result failed(const Problem& problem) const;
  // The same, with the outcome, step and log of the failure that shows the problem.
  Result failed(const Problem& problem, Result evidence) const;
};

void append(Verdicts& verdicts, Verdicts more);

// Escaped with backslashes, so that it still works once the home folder has become "~".
std::string shell_word(std::string_view word);
// Each has sudo if the file is not this user's to change.
std::string command_on(const std::string& path, const std::string& command);
std::string command_to_write(const std::string& line, const std::string& path);
// The same, under another name if the file exists already.
std::string command_to_register(const std::string& library, std::string icd);
std::string command_to_disable(const std::string& icd);
std::string command_to_unset(const std::string& variable);

}  // namespace clprobe
