#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clprobe::os {

// A private folder for a command whose environment names it. It is removed once this object is gone
// and no process has such an environment, which may be long after this process has ended. Not on
// Windows.
class InheritedFolder {
 public:
  // Throws std::system_error.
  InheritedFolder();
  ~InheritedFolder();
  InheritedFolder(const InheritedFolder&) = delete;
  InheritedFolder& operator=(const InheritedFolder&) = delete;

  const std::string& path() const { return path_; }

 private:
  std::string path_;
  [[maybe_unused]] int keeper_ = 0;  // the process that removes it
  [[maybe_unused]] int channel_ = -1;
};

// The living processes whose environment names the folder, and all that descend from them or from
// `root`. That includes those whose parents have ended.
std::vector<std::int64_t> heirs_of(const std::string& folder, std::int64_t root = 0);

}  // namespace clprobe::os
