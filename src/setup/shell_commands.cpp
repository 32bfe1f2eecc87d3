#include "setup/shell_commands.hpp"

#include <cctype>

#include "os/files.hpp"
#include "os/inspection.hpp"
#include "os/paths.hpp"
#include "text/format.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

// Judged by the nearest folder if there is no such file yet.
bool is_ours(std::string path) {
  while (!os::exists(path) && os::folder_of(path) != path) path = os::folder_of(path);
  return os::may_use(path);
}

}  // namespace

std::string shell_word(std::string_view word) {
  const bool is_valid = text::valid_utf8(word) == word;
  std::string escaped = word.empty() ? "''" : "";
  for (const char c : word) {
    const auto byte = static_cast<unsigned char>(c);
    if (std::iscntrl(byte) != 0 || (byte >= 0x80 && !is_valid)) {
      escaped += text::format("$'\\x{:02x}'", byte);
      continue;
    }
    const bool is_plain =
        byte >= 0x80 || std::isalnum(byte) != 0 || text::contains("/._-+,:=@%", {&c, 1});
    escaped.append(is_plain ? "" : "\\") += c;
  }
  return escaped;
}

std::string command_on(const std::string& path, const std::string& command) {
  return (is_ours(os::folder_of(path)) ? "" : "sudo ") + command;
}

std::string command_to_write(const std::string& line, const std::string& path) {
  const auto folder = os::folder_of(path);
  const auto first =
      os::exists(folder) ? "" : command_on(path, "mkdir -p " + shell_word(folder)) + "\n";
  return text::format("{}echo {} {} {}", first, shell_word(line),
                      is_ours(path) ? ">" : "| sudo tee", shell_word(path));
}

std::string command_to_register(const std::string& library, std::string icd) {
  icd = text::replace_all(icd, "//", "/");
  while (os::exists(icd)) icd.insert(icd.rfind('.'), "-2");
  return command_to_write(library, icd);
}

std::string command_to_disable(const std::string& icd) {
  return command_on(icd, text::format("mv {0} {0}.disabled", shell_word(icd)));
}

std::string command_to_unregister(const os::Registration& entry) {
  return "reg delete \"" + entry.key + "\" /v \"" + entry.library + "\" /f";
}

std::string command_to_unset(const std::string& variable) {
  return os::is_windows ? "set " + variable + "=" : "unset " + variable;
}

}  // namespace clprobe
