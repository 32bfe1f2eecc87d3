#include "watch/saved_programs.hpp"

#include <map>

#include "launch/includes.hpp"
#include "launch/words.hpp"
#include "os/files.hpp"
#include "os/native_path.hpp"
#include "os/paths.hpp"
#include "recorder/recording.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe::watch {
namespace {

std::string take_text(std::string_view& rest) {
  std::uint64_t length = 0;
  rest.remove_prefix(rest.copy(reinterpret_cast<char*>(&length), sizeof length));
  const auto taken = rest.substr(0, length);
  rest.remove_prefix(taken.size());
  return std::string(taken);
}

// Workers do not stand where the program stood.
std::string with_absolute_includes(const std::string& options, const std::string& folder) {
  auto words = text::words(options);
  bool has_changed = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!words[i].starts_with("-I") || (words[i] == "-I" && i + 1 == words.size())) continue;
    auto& path = words[i] == "-I" ? words[++i] : words[i];
    const auto start = path.find_first_not_of('"', path.starts_with("-I") ? 2 : 0);
    if (start == path.npos || os::native(text::valid_utf8(path.substr(start))).has_root_path() ||
        text::contains(folder, " "))
      continue;
    path.insert(start, folder + "/");
    has_changed = true;
  }
  return has_changed ? text::join(words, " ") : options;
}

class SavedHeaders {
 public:
  explicit SavedHeaders(std::string_view rest) {
    while (!rest.empty()) {
      const auto includer = take_text(rest);
      const auto name = take_text(rest);
      const auto path = take_text(rest);
      auto content = take_text(rest);
      if (name == recording::absent_header) {
        absent_.push_back(path);
        continue;
      }
      paths_[{includer, name}] = path;
      contents_.try_emplace(path, std::move(content));
    }
  }

  std::optional<launch::SourceFile> find(const std::string& from, const std::string& name) const {
    const auto found = paths_.find({from, name});
    if (found == paths_.end()) return std::nullopt;
    return launch::SourceFile{found->second, contents_.at(found->second)};
  }

  bool are_unchanged() const {
    return std::all_of(contents_.begin(), contents_.end(), [](const auto& header) {
      return os::peek(header.first, header.second.size() + 1) == header.second;
    });
  }

  bool has_one_appeared() const {
    return std::any_of(absent_.begin(), absent_.end(), os::is_plain_file);
  }

 private:
  text::Strings absent_;                                              // paths
  std::map<std::pair<std::string, std::string>, std::string> paths_;  // by includer and name
  std::map<std::string, std::string> contents_;                       // by path
};

launch::ProgramText spirv_text(std::string module, std::string_view rest) {
  launch::ProgramText text{.is_binary = true, .content = std::move(module), .is_spirv = true};
  while (!rest.empty()) {
    const auto id = launch::parse_count(take_text(rest), UINT32_MAX);
    text.constants.push_back({static_cast<std::uint32_t>(id), take_text(rest)});
  }
  return text;
}

launch::TestProgram linked_program(const std::string& file, const std::string& hashes,
                                   const std::string& options) {
  std::vector<launch::Unit> units;
  for (const auto& hash : text::words(hashes)) {
    auto unit =
        read_saved_program(file.substr(0, file.rfind('/') + 1) + hash + recording::program_suffix);
    units.push_back({std::move(unit.program), std::move(unit.options)});
  }
  if (units.empty()) throw launch::Malformed("the program ended while its link was being saved");
  launch::TestProgram program{.link_options = options};
  program.set_units(std::move(units));
  return program;
}

}  // namespace

launch::TestProgram read_saved_program(const std::string& file) {
  const auto saved = os::peek(file, os::file_size(file));
  std::string_view rest = saved;
  const auto kind = take_text(rest);
  if (kind.empty()) throw launch::Malformed("the program ended while its source was being saved");
  const auto folder = take_text(rest);
  const auto options = with_absolute_includes(take_text(rest), folder);
  auto content = take_text(rest);
  if (kind == recording::link_kind) return linked_program(file, content, options);
  if (kind == recording::spirv_kind)
    return {.program = spirv_text(std::move(content), rest), .options = options};
  if (kind == recording::binary_kind) return {.program = {true, content}, .options = options};
  const SavedHeaders headers(rest);
  auto whole = launch::with_includes(
      {std::string(recording::source_path), std::move(content)},
      [&](const std::string& from, const std::string& name) { return headers.find(from, name); });
  launch::TestProgram program{.program = {false, std::move(whole.text)}, .options = options};
  if ((whole.has_computed_include || whole.asks_for_absent_header) && headers.has_one_appeared())
    throw launch::Malformed("a header that it looks for has appeared since its build");
  if (!whole.has_computed_include) return program;
  // Only the driver can follow such an include, and it reads today's files.
  if (!headers.are_unchanged())
    throw launch::Malformed("it includes a header through a macro, and its headers have changed");
  program.options += text::contains(folder, " ") ? " -I \"" + folder + "\"" : " -I " + folder;
  return program;
}

}  // namespace clprobe::watch
