#include "cli/save_folder.hpp"

#include <cstdint>
#include <system_error>

#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "model/input_error.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

constexpr const char* manifest_name = ".clprobe-saved";

std::string manifest_line(const std::string& name, std::string_view content) {
  return text::format("{} {} {}", text::stable_hash(content), content.size(), name);
}

// A file that does not exist yet has no real path.
std::string place_of(const std::string& path) {
  if (os::exists(path)) return os::real_path(path);
  return os::real_path(os::folder_of(os::absolute(path))) + "/" + os::file_name(path);
}

}  // namespace

SaveFolder::SaveFolder(std::string path) : path_(std::move(path)) {
  try {
    os::make_folder(path_);
  } catch (const std::system_error& error) {
    throw InputError(std::string("cannot create ") + error.what());
  }
  check_writable(path_of(manifest_name));
  const auto manifest = os::peek(path_of(manifest_name), SIZE_MAX);
  for (const auto line : text::lines(manifest)) manifest_.emplace(line);
}

// "" if every name is free. Drops the files that are there already, whoever wrote them.
std::string SaveFolder::first_taken(Files& files) const {
  for (auto file = files.begin(); file != files.end();) {
    const auto& [name, content] = *file;
    const auto path = path_of(name);
    if (!os::link_target(path).empty() || kept_.contains(place_of(path))) return name;
    if (os::exists(path)) {
      if (!os::is_plain_file(path)) return name;
      const auto present = os::peek(path, SIZE_MAX);
      if (present == content) {
        file = files.erase(file);
        continue;
      }
      if (saved_now_.contains(name) || !manifest_.contains(manifest_line(name, present)))
        return name;
    }
    ++file;
  }
  return "";
}

// The manifest comes first, since a line too many in it does no harm.
void SaveFolder::write(Files files) {
  std::string new_lines;
  Files by_path;
  for (auto& file : files) {
    if (const auto [line, is_new] = manifest_.insert(manifest_line(file.first, file.second));
        is_new)
      new_lines += *line + "\n";
    os::make_folder(os::folder_of(path_of(file.first)));
    by_path[path_of(file.first)] = std::move(file.second);
  }
  if (!new_lines.empty()) os::append_to_file(path_of(manifest_name), new_lines);
  os::replace_files(by_path);
}

std::string SaveFolder::save(const std::string& stem,
                             const std::function<Files(const std::string& stem)>& files_for) {
  const std::lock_guard lock(mutex_);
  try {
    text::Strings taken;
    while (true) {
      auto tried = taken.empty() ? stem : text::format("{}-{}", stem, taken.size() + 1);
      auto files = files_for(tried);
      text::Strings names;
      for (const auto& file : files) names.push_back(file.first);
      const auto name = first_taken(files);
      if (name.empty()) {
        write(std::move(files));
        saved_now_.insert(names.begin(), names.end());
        if (!taken.empty() && !saved_now_.contains(taken.front())) {
          complain(text::format("{} is kept{}. {} is saved as {}", path_of(taken.front()),
                                kept_.contains(place_of(path_of(taken.front())))
                                    ? ""
                                    : ", as it is not what clprobe saved",
                                stem, tried));
        }
        return tried;
      }
      // No other stem helps if this name does not depend on it.
      if (text::has(taken, name))
        throw std::system_error(std::make_error_code(std::errc::file_exists), path_of(name));
      taken.push_back(name);
    }
  } catch (const std::system_error& error) {
    problems_.push_back(text::format("{} was not saved: cannot write {}", stem, error.what()));
    return "";
  }
}

std::string SaveFolder::save_file(const std::string& stem, const std::string& ending,
                                  const std::string& content) {
  return save(stem, [&](const std::string& used) { return Files{{used + ending, content}}; });
}

void SaveFolder::keep(const std::string& path) { kept_.insert(place_of(path)); }

void SaveFolder::drop(const std::string& name) {
  const auto path = path_of(name);
  if (os::is_plain_file(path) && !saved_now_.contains(name) && !kept_.contains(place_of(path)) &&
      manifest_.contains(manifest_line(name, os::peek(path, SIZE_MAX))))
    os::remove_file(path);
}

void SaveFolder::note_unsaved(const std::string& name, const std::string& why) {
  const std::lock_guard lock(mutex_);
  problems_.push_back(name + " was not saved: " + why);
}

ExitCode SaveFolder::finish(ExitCode otherwise) const {
  for (const auto& problem : problems_) complain(problem);
  return problems_.empty() || otherwise == ExitCode::interrupted ? otherwise : ExitCode::bad_input;
}

}  // namespace clprobe
