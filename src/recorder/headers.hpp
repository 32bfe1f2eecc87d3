#pragma once

#include <map>
#include <string>
#include <vector>

namespace clprobe::recorder {

struct Header {
  std::string includer;  // its path, or one of recording's two names for none
  std::string name;      // as the includer spells it, or recording::absent_header
  std::string path;
  std::string content;
};

// Those that clCompileProgram gets, by their names.
using GivenHeaders = std::map<std::string, std::string>;

// Each file that a build in this folder may include, as it is now. That may be more than the
// compiler reads, since neither comments nor conditions are looked at.
std::vector<Header> headers_of(const std::string& source, const std::string& options,
                               const std::string& folder, const GivenHeaders& given);

}  // namespace clprobe::recorder
