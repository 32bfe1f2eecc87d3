// From the paths that a user typed to parsed files.
#include "launch/loading.hpp"

#include <filesystem>
#include <map>
#include <set>
#include <system_error>

#include "launch/ids.hpp"
#include "launch/includes.hpp"
#include "launch/parser.hpp"
#include "launch/words.hpp"
#include "os/files.hpp"
#include "os/native_path.hpp"
#include "os/paths.hpp"
#include "os/process.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe::launch {
namespace {

namespace fs = std::filesystem;

using os::native;
using os::utf8;

// The same for every path to one file.
std::string identity(const fs::path& path) { return os::real_path(utf8(path)); }

std::string extension_of(const fs::path& path) { return text::lower(utf8(path.extension())); }

std::string read_whole(const fs::path& path) {
  std::error_code error;
  const auto status = fs::status(path, error);
  if (error) throw Malformed(error.message());
  // A pipe or a device might never end.
  if (!fs::is_regular_file(status)) throw Malformed("this is not an ordinary file");
  if (os::file_size(utf8(path)) > limits::file_bytes) {
    throw Malformed(text::format("the file is past the limit of {} MiB",
                                 limits::file_bytes / limits::mebibyte));
  }
  try {
    return os::read_file(utf8(path), limits::file_bytes);
  } catch (const std::system_error& refused) {
    throw Malformed(refused.code().message());
  }
}

// A file that the test file refers to.
std::string read_part(const fs::path& path, bool is_binary, std::size_t line) {
  try {
    auto content = read_whole(path);
    if (is_binary) return content;
    if (content = std::string(as_utf8(content)); content.find('\0') == content.npos) return content;
    throw Malformed("this is not UTF-8 text");
  } catch (const Malformed& malformed) {
    throw Malformed(text::format("{}: {}", text::printable(utf8(path)), malformed.what()), line);
  }
}

// What the -I options name.
std::vector<fs::path> include_folders(std::string_view options) {
  std::vector<fs::path> folders;
  for (auto rest = text::trim(options); !rest.empty();) {
    const bool is_include = rest.starts_with("-I");
    if (is_include) rest = text::trim(rest.substr(2));
    const bool is_quoted = rest.starts_with('"');
    if (is_quoted) rest.remove_prefix(1);
    const auto word = rest.substr(0, rest.find_first_of(is_quoted ? "\"" : " \t"));
    if (is_include) folders.push_back(native(word));
    rest = text::trim(rest.substr(std::min(word.size() + 1, rest.size())));
  }
  return folders;
}

void add_options(std::string& options, std::string_view more) {
  options = std::string(text::trim(options + " " + std::string(text::trim(more))));
}

std::optional<SourceFile> find_header(const fs::path& beside, std::vector<fs::path> folders,
                                      const std::string& name) {
  folders.insert(folders.begin(), beside);
  for (const auto& folder : folders) {
    const auto path = folder / native(text::replace_all(name, "\\", "/"));
    if (os::exists(utf8(path)) && !os::is_folder(utf8(path)))
      return SourceFile{identity(path), read_part(path, false, 0)};
  }
  return std::nullopt;
}

void find_data_file(Data& data, const fs::path& folder, std::size_t line) {
  const auto name = in_quotes(data.file);
  data.file = os::absolute(utf8(folder / native(data.file)));
  if (!os::is_plain_file(data.file)) throw Malformed("there is no file " + name, line);
  if (const auto size = os::file_size(data.file); size != data.size()) {
    throw Malformed(text::format("{} has {}, and its argument has {}", name,
                                 text::counted(size, "byte"), data.size()),
                    line);
  }
}

void find_data_files(Launch& test, const fs::path& folder, const FileChoice& choice) {
  for (auto& argument : test.arguments) {
    for (auto* data : {&argument.input, &argument.expected, &argument.recorded}) {
      if (!*data || (*data)->fill != Data::Fill::file) continue;
      find_data_file(**data, folder, test.line);
      choice.on_input((*data)->file);
    }
  }
}

struct Found {
  fs::path path;
  bool was_named = false;  // by the user, rather than found in a folder
};

// Files of one stem are told apart by their folders, so that their ids do not depend on order.
text::Strings stems_of(const std::vector<Found>& found) {
  text::Strings stems;
  std::map<std::string, std::set<fs::path>> folders_by_stem;
  const auto folder_of = [](const Found& file) {
    return native(identity(file.path)).parent_path();
  };
  for (const auto& file : found) {
    const auto stem = text::id_piece(utf8(file.path.stem()));
    folders_by_stem[stems.emplace_back(stem.empty() ? "kernel" : stem)].insert(folder_of(file));
  }
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (folders_by_stem[stems[i]].size() == 1) continue;
    const auto folder = text::id_piece(utf8(folder_of(found[i]).filename()));
    if (!folder.empty()) stems[i] = folder + "-" + stems[i];
  }
  return made_unique(std::move(stems));
}

class Loading {
 public:
  explicit Loading(const FileChoice& choice) : choice_(choice) {}

  LoadedFiles run() {
    for (const auto& typed : choice_.files) find(typed);
    std::vector<std::optional<LoadedFile>> parsed;
    for (const auto& file : found_) {
      if (os::interrupted()) return {};
      choice_.on_input(utf8(file.path));
      parsed.push_back(try_load(file.path));
    }
    const auto stems = stems_of(found_);
    for (std::size_t i = 0; i < found_.size(); ++i) {
      const auto& [path, was_named] = found_[i];
      auto& file = parsed[i];
      // What only serves another file of the folder need not build by itself.
      if (!file || (!was_named && !file->has_header && parts_.contains(identity(path)))) continue;
      file->file_name = text::printable(utf8(path.filename()));
      file->path = text::printable(text::replace_all(utf8(path.lexically_normal()), "\\", "/"));
      file->id = "file." + stems[i];
      loaded_.files.push_back(std::move(*file));
    }
    for (const auto& part : parts_) choice_.on_input(part);
    return std::move(loaded_);
  }

 private:
  void report(const fs::path& path, const Malformed& problem) {
    const auto line = problem.line == 0 ? "" : text::format(":{}", problem.line);
    loaded_.problems.push_back(
        text::format("{}{}: {}", text::printable(utf8(path)), line, problem.what()));
  }

  bool is_new(const fs::path& path) { return seen_.insert(identity(path)).second; }

  void find(const std::string& typed) {
    const auto path = native(typed);
    if (!is_new(path)) {
      for (auto& file : found_) file.was_named |= identity(file.path) == identity(path);
    } else if (!os::is_folder(typed)) {
      found_.push_back({path, true});
    } else if (!search(path)) {
      report(path, Malformed("the folder holds no .cl or .program_test file"));
    }
  }

  // False if it has nothing to say, neither a file nor a problem.
  bool search(const fs::path& folder) {
    text::Strings entries;
    try {
      entries = os::list_folder(utf8(folder));
    } catch (const std::system_error& refused) {
      report(folder, Malformed(refused.code().message()));
      return true;
    }
    bool holds_any = false;
    for (const auto& entry : entries) {
      const auto path = native(entry);
      if (utf8(path.filename()).starts_with('.') || os::interrupted()) continue;
      if (os::is_folder(entry)) {
        holds_any |= !is_new(path) || search(path);
      } else if (text::has({".cl", ".program_test"}, extension_of(path))) {
        holds_any = true;
        if (is_new(path)) found_.push_back({path});
      }
    }
    return holds_any;
  }

  std::optional<LoadedFile> try_load(const fs::path& path) {
    try {
      return load(path);
    } catch (const Malformed& problem) {
      report(path, problem);
      return std::nullopt;
    }
  }

  LoadedFile load(const fs::path& path) {
    auto content = read_whole(path);
    const auto extension = extension_of(path);
    const bool is_spirv = extension == ".spv";
    auto file = extension == ".program_test" ? parse_program_test(content)
                : extension == ".bin" || is_spirv
                    ? TestFile{{.program = {.is_binary = true,
                                            .content = std::move(content),
                                            .is_spirv = is_spirv}}}
                    : parse_kernel_file(content);
    auto units = file.units();
    std::optional<Includes> includes;
    for (auto& unit : units) {
      auto own = load_unit(unit, path);
      if (!includes) includes = std::move(own);
    }
    file.set_units(std::move(units));
    for (auto& test : file.tests) find_data_files(test, path.parent_path(), choice_);
    LoadedFile loaded{std::move(file)};
    loaded.includes = std::move(includes).value();
    return loaded;
  }

  Includes load_unit(Unit& unit, const fs::path& test_path) {
    add_options(unit.options, choice_.build_options);
    auto& program = unit.program;
    auto path = test_path;
    if (!program.file.empty()) {
      path = test_path.parent_path() / native(program.file);
      program.content = read_part(path, program.is_binary, program.line);
      parts_.insert(identity(path));
    }
    if (program.content.empty()) throw Malformed("the program is empty", program.line);
    if (program.is_binary) return {};
    TestProgram alone{.program = std::move(program), .options = unit.options};
    auto includes = resolve_includes(alone, utf8(path));
    unit = {std::move(alone.program), std::move(alone.options)};
    for (const auto& entry : includes.paths) {
      if (entry.second != identity(test_path)) parts_.insert(entry.second);
    }
    return includes;
  }

  const FileChoice& choice_;
  std::vector<Found> found_;
  std::set<std::string> seen_;
  std::set<std::string> parts_;  // headers, and the programs that test files name
  LoadedFiles loaded_;
};

}  // namespace

Includes resolve_includes(TestProgram& file, const std::string& path) {
  const auto home = native(os::absolute(path)).parent_path();
  std::vector<fs::path> folders;
  for (const auto& folder : include_folders(file.options)) {
    folders.insert(folders.end(), {folder, home / folder});
  }
  folders.push_back(home);
  auto whole = with_includes({identity(native(path)), std::move(file.program.content)},
                             [&](const std::string& from, const std::string& name) {
                               return find_header(native(from).parent_path(), folders, name);
                             });
  file.program.content = std::move(whole.text);
  if (const auto folder = utf8(home); whole.has_computed_include) {
    add_options(file.options,
                text::contains(folder, " ") ? "-I \"" + folder + "\"" : "-I " + folder);
  }
  return std::move(whole.includes);
}

LoadedFiles load_files(const FileChoice& choice) { return Loading(choice).run(); }

}  // namespace clprobe::launch
