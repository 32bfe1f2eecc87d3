#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

// Paths are UTF-8 strings on every system. Functions that can fail throw std::system_error, with
// the path in the message.
namespace clprobe::os {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

// As std::fopen. Child processes do not inherit the file.
File open_file(const std::string& path, const char* mode);

bool exists(const std::string& path);
bool is_folder(const std::string& path);
// Under whatever names and links, and whether or not it exists yet. A device or a pipe is the same
// as nothing.
bool is_same_file(const std::string& a, const std::string& b);
std::string absolute(const std::string& path);
// 0 if there is no such file.
std::uint64_t file_size(const std::string& path);
// Full paths, sorted.
std::vector<std::string> list_folder(const std::string& path);

// At most `limit` bytes, starting at `offset`.
std::string read_file(const std::string& path, std::size_t limit, std::uint64_t offset = 0);
void make_folder(const std::string& path);
// If it can.
void remove_file(const std::string& path);
// Creates the folders on the way.
void write_file(const std::string& path, std::string_view content);
void append_to_file(const std::string& path, std::string_view content);

// Either the whole content is written, or what was at `path` is left as it was.
void replace_file(const std::string& path, std::string_view content);
// Contents by path. If there is no room for one, all are left as they were.
void replace_files(const std::map<std::string, std::string>& files);
// Throws now what replace_file() would throw later, and leaves nothing behind.
void check_replaceable(const std::string& path);

// While it lives, what the process writes to one stream goes where another goes.
class Redirection {
 public:
  Redirection(std::FILE* stream, std::FILE* target);
  ~Redirection();
  Redirection(const Redirection&) = delete;
  Redirection& operator=(const Redirection&) = delete;

 private:
  std::FILE* stream_;
  int original_;
};

// A new private folder, removed with all its contents: by a later process, if this one is killed.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace clprobe::os
