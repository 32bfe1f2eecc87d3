#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace clprobe::os {

// A private folder for a command whose environment names it. It is removed once this object is gone
// and no process has such an environment, which may be long after this process has ended.
class InheritedFolder {
 public:
  // Throws std::system_error.
  InheritedFolder();
  ~InheritedFolder();
  InheritedFolder(const InheritedFolder&) = delete;
  InheritedFolder& operator=(const InheritedFolder&) = delete;

  const std::string& path() const { return path_; }

 private:
  struct Keeper;
  std::unique_ptr<Keeper> keeper_;
  std::string path_;
};

// The living processes whose environment names the folder, and all that descend from them or from
// `root`. That includes those whose parents have ended. On Windows they are the processes of a job.
std::vector<std::int64_t> heirs_of(const std::string& folder, std::int64_t root = 0);

}  // namespace clprobe::os
