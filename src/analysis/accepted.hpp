#pragma once

#include <string>
#include <vector>

#include "model/report.hpp"
#include "text/strings.hpp"

namespace clprobe {

// A file of known failures: an id or a glob on each line, and comments after '#'.
class AcceptedFailures {
 public:
  AcceptedFailures() = default;
  // Throws InputError, which names the line.
  explicit AcceptedFailures(std::string_view content);

  bool lists(const std::string& id) const;
  // One line for each violation or hazard that is not listed.
  text::Strings gate(const Report& report) const;
  // One line for each entry that could go.
  text::Strings needless_entries(const Report& report) const;
  // The file without entries whose probes now pass, and with the failures that it lacks.
  std::string updated_for(const Report& report) const;

 private:
  struct Line {
    std::string text;
    std::string pattern;  // "" if it is only a comment
  };

  std::vector<Line> lines_;
};

}  // namespace clprobe
