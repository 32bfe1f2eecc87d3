#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>

#include "cli/command.hpp"

namespace clprobe {

// A folder that a command saves files into, and that may hold the user's own. Only a file that an
// earlier run has saved, and that nobody has edited since, is ever replaced.
class SaveFolder {
 public:
  using Files = std::map<std::string, std::string>;  // contents, by name within the folder

  // Creates the folder. Throws InputError if files cannot be written there.
  explicit SaveFolder(std::string path);

  // Writes all of the files or none. If a name is taken, it asks for them under another stem, and
  // says so. Returns the stem used, or "" after adding to problems(). Any thread may call it.
  std::string save(const std::string& stem,
                   const std::function<Files(const std::string& stem)>& files_for);
  // The same for one file, which is named `stem` + `ending`.
  std::string save_file(const std::string& stem, const std::string& ending,
                        const std::string& content);

  // Nothing is saved under this path, whether or not there is a file yet.
  void keep(const std::string& path);
  // Removes what an earlier run has saved under this name, unless somebody has edited it.
  void drop(const std::string& name);

  // For what could not even be put into files.
  void note_unsaved(const std::string& name, const std::string& why);

  std::string path_of(const std::string& name) const { return path_ + "/" + name; }
  bool has_saved() const { return !saved_now_.empty(); }
  const text::Strings& problems() const { return problems_; }
  // Names each problem on stderr. Returns the command's exit status: `otherwise`, if there is none.
  ExitCode finish(ExitCode otherwise) const;

 private:
  std::string first_taken(Files& files) const;
  void write(Files files);

  std::string path_;
  std::mutex mutex_;
  std::set<std::string> manifest_;   // a line for each content that was ever saved under a name
  std::set<std::string> saved_now_;  // names
  std::set<std::string> kept_;       // real paths
  text::Strings problems_;
};

}  // namespace clprobe
