#include "setup/icd_file.hpp"

#include <algorithm>
#include <array>
#include <system_error>

#include "os/files.hpp"
#include "os/paths.hpp"
#include "setup/shell_commands.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t longest_icd = 8192;

struct Stray {
  std::string_view bytes;
  const char* at_start;
  const char* at_end;
};

constexpr std::array<Stray, 9> strays{{
    {"\xEF\xBB\xBF", "a byte order mark (BOM)", "a byte order mark (BOM)"},
    {" ", "a space before the name", "a space after the name"},
    {"\t", "a tab before the name", "a tab after the name"},
    {"\xC2\xA0", "a no-break space", "a no-break space"},
    {"\xE2\x80\x8B", "a zero-width space", "a zero-width space"},
    {"\"", "quotes around the name", "quotes around the name"},
    {"'", "quotes around the name", "quotes around the name"},
    {"\r", "a carriage return (CR)", "a carriage return (CR)"},
    {"\x1A", "a DOS end-of-file mark", "a DOS end-of-file mark"},
}};

void add_flaw(text::Strings& flaws, const std::string& flaw) {
  if (!text::has(flaws, flaw)) flaws.push_back(flaw);
}

std::string_view without_strays(std::string_view line, text::Strings& flaws) {
  for (std::size_t before = 0; before != line.size();) {
    before = line.size();
    for (const auto& stray : strays) {
      if (line.ends_with(stray.bytes)) {
        line.remove_suffix(stray.bytes.size());
        add_flaw(flaws, stray.at_end);
      }
      if (line.starts_with(stray.bytes)) {
        line.remove_prefix(stray.bytes.size());
        add_flaw(flaws, stray.at_start);
      }
    }
  }
  return line;
}

// As a C program sees it, which stops at a zero. Of UTF-16 it keeps what is ASCII.
std::string narrowed(std::string_view bytes, text::Strings& flaws) {
  const bool has_mark = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  const bool alternates = bytes.size() >= 4 && (bytes[0] == 0) != (bytes[1] == 0) &&
                          (bytes[0] == 0) == (bytes[2] == 0) && (bytes[1] == 0) == (bytes[3] == 0);
  if (!has_mark && !alternates) return std::string(bytes.substr(0, bytes.find('\0')));
  flaws.emplace_back("the UTF-16 encoding");
  return text::replace_all(bytes.substr(has_mark ? 2 : 0), "\0"sv, "");
}

Check icd_check(const std::string& path) {
  return {"setup.icd", "a file named *.icd that holds a library's name and nothing else", path};
}

std::string command_to_remove(const std::string& path) {
  return command_on(path, "rm " + shell_word(path));
}

// Throws a Problem.
std::string bytes_of_icd(const std::string& path) {
  const auto target = os::link_target(path);
  if (!target.empty() && !os::exists(path)) {
    throw Problem{"it is a dangling link to " + target,
                  "Reinstall the driver, or remove the link:\n" + command_to_remove(path)};
  }
  if (os::exists(path) && !os::is_plain_file(path)) {
    throw Problem{
        os::is_folder(path) ? "it is a folder, not a file" : "it is not a plain file",
        "Put a file with the library's name in its place. First:\n" + command_to_disable(path)};
  }
  try {
    auto bytes = os::read_file(path, longest_icd);
    if (!bytes.starts_with("\177ELF")) return bytes;
  } catch (const std::system_error& error) {
    throw Problem{"it cannot be read: " + error.code().message(),
                  "Let everyone read it:\n" + command_on(path, "chmod a+r " + shell_word(path))};
  }
  throw Problem{"it is a library itself, but must be text that names one",
                "Keep the library under another name, and name that:\n" +
                    command_on(path, text::format("mv {0} {0}.so", shell_word(path))) + "\n" +
                    command_to_write(os::absolute(path) + ".so", path)};
}

}  // namespace

IcdContent parse_icd(std::string_view bytes) {
  IcdContent content;
  const auto all = narrowed(bytes, content.flaws);
  auto lines = text::split(all, '\n');
  if (all.ends_with('\n')) lines.pop_back();
  for (std::size_t i = 0; i < lines.size() && content.library.empty(); ++i) {
    auto line = lines[i];
    if (line.ends_with('\r') && all.find("\r\n") != all.npos) {
      add_flaw(content.flaws, "a Windows line end (CRLF)");
      line.remove_suffix(1);
    }
    line = without_strays(line, content.flaws);
    if (line.empty() || line.starts_with('#')) {
      add_flaw(content.flaws, line.empty() ? "an empty line before the name" : "a comment");
      continue;
    }
    content.library = line;
    content.has_further_lines = i + 1 < lines.size();
  }
  return content;
}

bool looks_like_library(std::string_view name) {
  const bool is_one_name = name.starts_with('/') || !text::contains(name, " ");
  return is_one_name && text::printable(name) == name &&
         (name.ends_with(".so") || text::contains(name, ".so.") || name.ends_with(".dylib"));
}

IcdFile read_icd(const std::string& path, bool loader_stops_at_line_end) {
  const auto check = icd_check(path);
  IcdContent content;
  try {
    content = parse_icd(bytes_of_icd(path));
  } catch (const Problem& problem) {
    return {.result = check.failed(problem)};
  }
  const auto& library = content.library;
  if (library.empty()) {
    return {.result = check.failed(
                {"it is empty: it names no library",
                 "Reinstall the driver, or remove the file:\n" + command_to_remove(path)})};
  }
  const auto advice = "Write it anew:\n" + command_to_write(library, path);
  if (content.has_further_lines && !loader_stops_at_line_end) {
    content.flaws.emplace_back("more than one line");
  }
  if (!content.flaws.empty()) {
    const auto summary = text::format(
        "it has {}, which the loader takes for part of the name, so applications will not see "
        "the driver through this file",
        text::join(content.flaws, " and "));
    return {library, false, check.failed({summary, advice})};
  }
  if (!content.has_further_lines) return {library, true, check.passed("it names " + library)};
  return {library, true,
          check.failed({"it has more than one line. This loader reads only the first, and others "
                        "reject the file",
                        advice, Severity::note})};
}

Result misnamed_icd(const std::string& path, const std::string& library) {
  const auto name = os::file_name(path);
  const auto lower = text::lower(name);
  const bool is_deliberate = text::contains(name, ".icd") && !lower.ends_with(".txt");
  const auto stem = name.substr(0, std::min(lower.find(".icd"), name.rfind('.')));
  auto proper = os::folder_of(path) + "/" + stem + ".icd";
  if (os::exists(proper)) proper = path + ".icd";
  return icd_check(path).failed(
      {"its name does not end in .icd, so applications will not see " + library,
       std::string(is_deliberate ? "If it was not switched off on purpose, rename it:\n"
                                 : "Rename it:\n") +
           command_on(path, "mv " + shell_word(path) + " " + shell_word(proper)),
       is_deliberate ? Severity::note : Severity::hazard});
}

}  // namespace clprobe
