#include "os/files.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <list>
#include <mutex>
#include <random>
#include <system_error>

#include "os/inspection.hpp"
#include "os/native_path.hpp"
#include "os/paths.hpp"
#include "os/system.hpp"

namespace clprobe::os {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& path,
                       std::error_code error = {errno, std::generic_category()}) {
  throw std::system_error(error, path);
}

std::string random_digits() { return std::to_string(std::random_device()()); }

void write_all(std::FILE* file, std::string_view content, const std::string& path) {
  if (std::fwrite(content.data(), 1, content.size(), file) != content.size() ||
      std::fflush(file) != 0) {
    fail(path);
  }
}

// A temporary folder is named after the process that has made it.
std::string folder_prefix() {
  return "clprobe-" + std::to_string(std::hash<std::string>()(process_id_space()) % 1000000007) +
         "-";
}

// Those of processes that were killed.
void remove_orphaned_folders(const fs::path& parent) {
  const auto prefix = folder_prefix();
  for (const auto& path : unsorted_entries(utf8(parent))) {
    const auto name = file_name(path);
    if (!name.starts_with(prefix)) continue;
    const auto owner = std::strtoull(name.c_str() + prefix.size(), nullptr, 10);
    if (std::error_code ignored; owner > 0 && !is_running(owner))
      fs::remove_all(native(path), ignored);
  }
}

// A device or a pipe, which can be written to but not replaced.
bool is_special(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(fs::status(native(path), ignored));
}

// Where its links lead, even if nothing is there.
fs::path final_target(const std::string& path) {
  auto target = native(path);
  std::error_code error;
  for (int hops = 0; hops < 40 && fs::is_symlink(target, error); ++hops)
    target = target.parent_path() / fs::read_symlink(target, error);
  return target;
}

// On macOS, the links from /dev/stdout end at the descriptor, and not at the file behind it.
bool is_written_in_place(const std::string& path) {
  return is_special(path) || (is_macos && final_target(path).parent_path() == "/dev/fd");
}

// A new file beside the one that it will replace. It is removed unless committed.
class Draft {
 public:
  explicit Draft(const std::string& path) : path_(path), target_(final_target(path)) {
    std::error_code error;
    // Renaming would also replace a file that is protected against writing.
    if (fs::exists(target_, error)) open_file(path, "r+b");
    draft_ = target_.parent_path() / (".clprobe-" + random_digits());
    try {
      file_ = open_file(utf8(draft_), "wbx");
    } catch (const std::system_error& refused) {
      fail(path, refused.code());
    }
  }
  ~Draft() {
    file_.reset();
    std::error_code ignored;
    fs::remove(draft_, ignored);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  void fill(std::string_view content, bool waits_for_disk) {
    write_all(file_.get(), content, path_);
    if ((waits_for_disk && !flush_to_disk(file_.get())) || std::fclose(file_.release()) != 0)
      fail(path_);
  }

  void commit() {
    std::error_code error;
    if (const auto old = fs::status(target_, error); !error) {
      fs::permissions(draft_, old.permissions(), error);
    }
    fs::rename(draft_, target_, error);
    if (error) fail(path_, error);
  }

 private:
  std::string path_;
  fs::path target_;
  fs::path draft_;
  File file_;
};

}  // namespace

File open_file(const std::string& path, const char* mode) {
  File file(open_uninherited(path, mode));
  if (!file) fail(path);
  return file;
}

bool exists(const std::string& path) {
  std::error_code ignored;
  return fs::exists(native(path), ignored);
}

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(native(path), ignored);
}

bool is_same_file(const std::string& a, const std::string& b) {
  std::error_code error;
  if (a.empty() || b.empty() || is_special(a)) return false;
  if (exists(a) || exists(b)) return fs::equivalent(native(a), native(b), error);
  const auto place = fs::weakly_canonical(final_target(absolute(a)), error);
  return !error && place == fs::weakly_canonical(final_target(absolute(b)), error);
}

std::string absolute(const std::string& path) {
  std::error_code error;
  const auto result = fs::absolute(native(path), error);
  return error ? path : utf8(result);
}

std::vector<std::string> list_folder(const std::string& path) {
  std::error_code error;
  auto entries = unsorted_entries(path, error);
  if (error) fail(path, error);
  std::sort(entries.begin(), entries.end());
  return entries;
}

std::string read_file(const std::string& path, std::size_t limit, std::uint64_t offset) {
  const auto file = open_file(path, "rb");
  if (offset > 0 && std::fseek(file.get(), static_cast<long>(offset), SEEK_SET) != 0) fail(path);
  std::string content;
  std::array<char, 16384> chunk;
  while (const auto got = std::fread(chunk.data(), 1,
                                     std::min(chunk.size(), limit - content.size()), file.get())) {
    content.append(chunk.data(), got);
  }
  if (std::ferror(file.get()) != 0) fail(path);
  return content;
}

void make_folder(const std::string& path) {
  std::error_code error;
  fs::create_directories(native(path), error);
  if (error) fail(path, error);
}

void remove_file(const std::string& path) {
  std::error_code ignored;
  fs::remove(native(path), ignored);
}

void write_file(const std::string& path, std::string_view content) {
  std::error_code ignored;
  fs::create_directories(native(path).parent_path(), ignored);
  write_all(open_file(path, "wb").get(), content, path);
}

void append_to_file(const std::string& path, std::string_view content) {
  write_all(open_file(path, "ab").get(), content, path);
}

void replace_file(const std::string& path, std::string_view content) {
  if (is_written_in_place(path)) return write_all(open_file(path, "wb").get(), content, path);
  Draft draft(path);
  draft.fill(content, true);
  draft.commit();
}

void replace_files(const std::map<std::string, std::string>& files) {
  std::list<Draft> drafts;
  for (const auto& [path, content] : files) drafts.emplace_back(path).fill(content, exists(path));
  for (auto& draft : drafts) draft.commit();
}

void check_replaceable(const std::string& path) {
  if (!is_written_in_place(path)) const Draft draft(path);
}

Redirection::Redirection(std::FILE* stream, std::FILE* target)
    : stream_(stream), original_(dup(fileno(stream))) {
  std::fflush(stream);
  if (original_ < 0 || dup2(fileno(target), fileno(stream)) < 0) fail("cannot redirect output");
}

Redirection::~Redirection() {
  std::fflush(stream_);
  dup2(original_, fileno(stream_));
  close(original_);
}

TemporaryFolder::TemporaryFolder() {
  std::error_code error;
  const auto name = folder_prefix() + std::to_string(process_id()) + "-" + random_digits();
  // A broken TMPDIR is no reason to go without a report.
  for (const auto& parent : {fs::temp_directory_path(error), fs::path("/tmp"), fs::path("/var/tmp"),
                             fs::path("/dev/shm"), fs::current_path(error)}) {
    const auto folder = fs::absolute(parent / name, error);
    if (!parent.empty() && fs::create_directory(folder, error)) {
      fs::permissions(folder, fs::perms::owner_all, error);
      path_ = utf8(folder);
      static std::once_flag once;
      std::call_once(once, remove_orphaned_folders, parent);
      return;
    }
  }
  fail("cannot create a temporary folder; set TMPDIR to a writable one", error);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(native(path_), ignored);
}

}  // namespace clprobe::os
