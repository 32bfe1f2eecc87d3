#include "recorder/headers.hpp"

#include <optional>
#include <set>

#include "recorder/native.hpp"
#include "recorder/recording.hpp"

namespace clprobe::recorder {
namespace {

constexpr std::size_t most_header_bytes = 32U << 20U;

std::vector<std::string_view> pieces_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (auto start = text.find_first_not_of(separators); start != text.npos;) {
    const auto end = text.find_first_of(separators, start);
    pieces.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return pieces;
}

std::string_view without_blanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

// What a text starts with: up to the closing quote or bracket, or else up to a blank.
std::string_view first_path_in(std::string_view text) {
  text = without_blanks(text);
  if (!text.starts_with('"') && !text.starts_with('<'))
    return text.substr(0, text.find_first_of(" \t"));
  return text.substr(1, text.find(text.front() == '<' ? '>' : '"', 1) - 1);
}

// The folder in which the given headers seem to lie.
constexpr std::string_view given_folder = "/(given)/";

std::string normal_path(const std::string& path) {
  std::string normal;
  for (const auto piece : pieces_of(path, "/")) {
    if (piece == "..") {
      normal.erase(std::min(normal.rfind('/'), normal.size()));
    } else if (piece != ".") {
      normal.append("/").append(piece);
    }
  }
  return normal;
}

std::string path_of_given(const std::string& name) {
  return normal_path(std::string(given_folder) + name);
}

class HeaderSearch {
 public:
  HeaderSearch(const std::string& options, const std::string& folder, const GivenHeaders& given)
      : working_folder_(folder) {
    for (const auto& [name, content] : given) given_[path_of_given(name)] = content;
    const auto spaced = " " + options;
    for (auto at = spaced.find(" -I"); at != spaced.npos; at = spaced.find(" -I", at + 1))
      folders_.emplace_back(first_path_in(std::string_view(spaced).substr(at + 3)));
    folders_.push_back(folder);
    note_possible_names(options);
  }

  std::vector<Header> run(const std::string& source) {
    scan(std::string(recording::source_path), working_folder_, source);
    if (has_computed_include_) {
      for (const auto& name : std::set(possible_names_))
        look_for(std::string(recording::unknown_includer), working_folder_, name);
    }
    return std::move(found_);
  }

 private:
  void note_possible_names(std::string_view text) {
    for (const auto word : pieces_of(text, " \t\r\\\"<>()=,")) {
      if (word.find('.') != word.npos) possible_names_.emplace(word);
    }
  }

  void scan(const std::string& path, const std::string& beside, const std::string& content) {
    scan_questions(path, beside, content);
    constexpr std::string_view keyword = "include";
    for (const auto line : pieces_of(content, "\n")) {
      if (line.find('#') == line.npos) continue;
      const auto directive = without_blanks(line.substr(line.find('#') + 1));
      const auto opening = directive.find_first_of("\"<");
      if (directive.starts_with(keyword) && opening != directive.npos) {
        follow(path, beside, std::string(first_path_in(directive.substr(opening))));
      } else {
        has_computed_include_ |= directive.starts_with(keyword);
        note_possible_names(directive);
      }
    }
  }

  void scan_questions(const std::string& path, const std::string& beside, std::string_view rest) {
    constexpr std::string_view keyword = "__has_include";
    for (auto at = rest.find(keyword); at != rest.npos; at = rest.find(keyword)) {
      rest = without_blanks(rest.substr(at + keyword.size()));
      has_computed_include_ |= rest.starts_with("_next");
      if (!rest.starts_with('(')) continue;
      const auto operand = without_blanks(rest.substr(1, rest.find('\n') - 1));
      if (operand.starts_with('"') || operand.starts_with('<')) {
        look_for(path, beside, std::string(first_path_in(operand)));
      } else {
        has_computed_include_ = true;
      }
    }
  }

  // For a header whose absence may matter too.
  void look_for(const std::string& includer, const std::string& beside, const std::string& name) {
    if (locate(beside, name)) return follow(includer, beside, name);
    for (const auto& path : candidates(beside, name))
      found_.push_back({includer, std::string(recording::absent_header), path, ""});
  }

  void follow(const std::string& includer, const std::string& beside, const std::string& name) {
    const auto path = locate(beside, name);
    if (!path) return;
    // A header's content is kept only where it first appears.
    const bool is_new = seen_.insert(*path).second;
    const auto content = is_new ? read(*path) : "";
    found_.push_back({includer, name, *path, content});
    scan(*path, path->substr(0, path->rfind('/')), content);
  }

  std::vector<std::string> candidates(const std::string& beside, std::string name) const {
    std::replace(name.begin(), name.end(), '\\', '/');
    if (native::is_absolute(name)) return {name};
    std::vector<std::string> paths{beside + "/" + name};
    for (const auto& folder : folders_)
      paths.push_back((native::is_absolute(folder) ? "" : working_folder_ + "/") + folder + "/" +
                      name);
    return paths;
  }

  std::optional<std::string> locate(const std::string& beside, const std::string& name) const {
    for (const auto& path : {normal_path(beside + "/" + name), path_of_given(name)}) {
      if (given_.contains(path)) return path;
    }
    for (const auto& path : candidates(beside, name)) {
      if (auto real = native::real_path_of_file(path)) return real;
    }
    return std::nullopt;
  }

  std::string read(const std::string& path) {
    if (given_.contains(path)) return given_[path];
    auto content = native::read_file(path, most_header_bytes - bytes_read_);
    bytes_read_ += content.size();
    return content;
  }

  std::string working_folder_;
  GivenHeaders given_;  // by their paths
  std::vector<std::string> folders_;
  std::set<std::string> seen_;
  std::set<std::string> possible_names_;  // that a macro may give to #include
  bool has_computed_include_ = false;
  std::size_t bytes_read_ = 0;
  std::vector<Header> found_;
};

}  // namespace

std::vector<Header> headers_of(const std::string& source, const std::string& options,
                               const std::string& folder, const GivenHeaders& given) {
  return HeaderSearch(options, folder, given).run(source);
}

}  // namespace clprobe::recorder
