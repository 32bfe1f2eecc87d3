#pragma once

#include <functional>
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
  // What the battery's probe with this id checks, or "".
  using Purposes = std::function<std::string(const std::string& id)>;
  // The file with the failures and unjudged kernels that it lacks, and without the ids that now
  // pass. Globs stay, and so does each line with a comment of the user's.
  std::string updated_for(const Report& report, const Purposes& purpose_of) const;

 private:
  struct Line {
    std::string text;
    std::string pattern;  // "" if it is only a comment
  };

  std::vector<Line> lines_;
};

}  // namespace clprobe
