#include "launch/includes.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <utility>

#include "launch/words.hpp"
#include "text/format.hpp"
#include "text/paths.hpp"
#include "text/unicode.hpp"

namespace clprobe::launch {
namespace {

constexpr std::size_t deepest_nesting = 64;
constexpr std::string_view header_question = "__has_include";

struct Directive {
  std::string_view name;  // "" if the line is none
  std::string_view rest;
};

Directive directive_of(std::string_view code) {
  code = text::trim(code);
  if (!code.starts_with('#')) return {};
  code = text::trim(code.substr(1));
  std::size_t length = 0;
  while (length < code.size() && std::isalpha(static_cast<unsigned char>(code[length])) != 0) {
    ++length;
  }
  return {code.substr(0, length), text::trim(code.substr(length))};
}

// Reads a file line by line, and tells code from comments.
class CodeReader {
 public:
  bool in_comment() const { return in_comment_; }

  std::string code_of(std::string_view line) {
    std::string code;
    char quote = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
      const auto pair = line.substr(i, 2);
      if (quote == 0 && pair == (in_comment_ ? "*/" : "/*")) {
        in_comment_ = !in_comment_;
        code += ' ';
        ++i;
      } else if (in_comment_) {
        continue;
      } else if (quote == 0 && pair == "//") {
        break;
      } else if (quote != 0 && line[i] == '\\') {
        code += pair;
        ++i;
      } else {
        code += line[i];
        if (line[i] == quote) {
          quote = 0;
        } else if (quote == 0 && (line[i] == '"' || line[i] == '\'')) {
          quote = line[i];
        }
      }
    }
    return code;
  }

 private:
  bool in_comment_ = false;
};

// "a.h" for "a.h" in quotes or in angle brackets, and otherwise "".
std::string header_name(std::string_view operand) {
  const bool is_literal = (operand.starts_with('"') && operand.ends_with('"')) ||
                          (operand.starts_with('<') && operand.ends_with('>'));
  return is_literal && operand.size() > 2 ? std::string(operand.substr(1, operand.size() - 2)) : "";
}

class Includer {
 public:
  explicit Includer(const IncludeFinder& find) : find_(find) {}

  WholeSource run(const SourceFile& main) {
    append_file(main);
    return std::move(whole_);
  }

 private:
  // Logs name the file without its folders, which a report must not give away, unless another file
  // has that name.
  const std::string& name_of(const std::string& path) {
    auto& name = names_[path];
    auto plain = text::printable(text::replace_all(path, "\\", "/"));
    std::erase(plain, '"');
    for (std::size_t pieces = 1; name.empty() && !plain.empty(); ++pieces) {
      const std::string tail(text::path_tail(plain, pieces));
      if (whole_.includes.paths.try_emplace(tail, path).second || tail == plain) name = tail;
    }
    return name;
  }

  std::string line_mark(std::size_t line, const std::string& path) {
    return text::format("#line {} \"{}\"\n", line, name_of(path));
  }

  void append_file(const SourceFile& file) {
    open_.push_back(file.path);
    const auto start = whole_.text.size();
    whole_.text += line_mark(1, file.path);
    if (append_lines(file)) {
      const auto guard = guards_.try_emplace(file.path, guards_.size()).first->second;
      whole_.text.insert(
          start, text::format("#ifndef CLPROBE_ONCE_{0}\n#define CLPROBE_ONCE_{0}\n", guard));
      whole_.text += "#endif\n";
    }
    open_.pop_back();
  }

  // True if the file has "#pragma once".
  bool append_lines(const SourceFile& file) {
    CodeReader reader;
    bool is_once = false;
    bool is_continued = false;
    bool has_moved = false;
    std::string_view rest = as_utf8(file.content);
    for (std::size_t number = 1; !rest.empty(); ++number) {
      const auto line = take_line(rest);
      const bool was_in_comment = reader.in_comment();
      const auto code = reader.code_of(line);
      const auto directive = is_continued ? Directive() : directive_of(code);
      is_continued = text::trim(line).ends_with('\\');
      const bool says_once = directive.name == "pragma" && directive.rest == "once";
      const auto header = directive.name == "include" ? header_of(file, directive) : std::nullopt;
      if (directive.name == "include" && !header)
        whole_.includes.unfollowed.push_back(
            {name_of(file.path), number, std::string(directive.rest)});
      if (says_once || header) {
        // The line goes, but a comment that it closes or opens must stay closed or open.
        if (was_in_comment) whole_.text += "*/\n";
        if (header) append_header(*header);
        whole_.text += line_mark(number, file.path) + (reader.in_comment() ? "/*\n" : "\n");
        is_once |= says_once;
        has_moved = true;
        continue;
      }
      whole_.text += text::contains(code, header_question) ? with_answers(file, line) : line;
      // A mark in a branch that the compiler skipped has had no effect.
      const bool ends_branch = directive.name.starts_with("el") || directive.name == "endif";
      if (has_moved && ends_branch && !is_continued && !reader.in_comment() && !rest.empty()) {
        whole_.text += line_mark(number + 1, file.path);
      }
    }
    whole_.text += "\n\n";
    return is_once;
  }

  // The compiler may not find a header that was found here. Any other may be the driver's own.
  std::string with_answers(const SourceFile& from, std::string_view line) {
    std::string answered;
    for (auto at = line.find(header_question); at != line.npos; at = line.find(header_question)) {
      const auto after = at + header_question.size();
      const auto end = line.find(')', after);
      const auto call = text::trim(line.substr(after, end - after));
      const bool is_call = call.starts_with('(');
      const auto name = is_call && end != line.npos ? header_name(text::trim(call.substr(1))) : "";
      const bool is_found = !name.empty() && find_(from.path, name);
      whole_.has_computed_include |= (is_call && name.empty()) || call.starts_with("_next");
      whole_.asks_for_absent_header |= !name.empty() && !is_found;
      answered.append(line.substr(0, is_found ? at : after)).append(is_found ? "(1)" : "");
      line.remove_prefix(is_found ? end + 1 : after);
    }
    return answered.append(line);
  }

  std::optional<SourceFile> header_of(const SourceFile& from, const Directive& include) {
    const auto name = header_name(include.rest);
    whole_.has_computed_include |= name.empty();
    return name.empty() ? std::nullopt : find_(from.path, name);
  }

  void append_header(const SourceFile& header) {
    // In a program that builds, a guard makes a header that includes itself empty.
    if (text::has(open_, header.path)) return;
    if (open_.size() > deepest_nesting) {
      throw Malformed(text::format("includes nest deeper than the limit of {}", deepest_nesting));
    }
    if (whole_.text.size() + header.content.size() > limits::file_bytes) {
      throw Malformed(text::format("with its includes the file is past the limit of {} MiB",
                                   limits::file_bytes / limits::mebibyte));
    }
    append_file(header);
  }

  const IncludeFinder& find_;
  WholeSource whole_;
  text::Strings open_;
  std::map<std::string, std::string> names_;  // by path
  std::map<std::string, std::size_t> guards_;
};

}  // namespace

WholeSource with_includes(const SourceFile& main, const IncludeFinder& find) {
  return Includer(find).run(main);
}

}  // namespace clprobe::launch
