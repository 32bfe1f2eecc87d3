#include "setup/verdicts.hpp"

#include <cctype>

#include "os/files.hpp"
#include "os/inspection.hpp"
#include "os/paths.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

// Judged by the nearest folder if there is no such file yet.
bool is_ours(std::string path) {
  while (!os::exists(path) && os::folder_of(path) != path) path = os::folder_of(path);
  return os::may_use(path);
}

}  // namespace

Result Check::passed(std::string observed) const {
  return {.id = id, .subject = subject, .observed = std::move(observed)};
}

Result Check::skipped(std::string reason) const {
  return {.id = id, .outcome = Outcome::skipped, .subject = subject, .reason = std::move(reason)};
}

Result Check::failed(const Problem& problem) const {
  return failed(problem, {.outcome = Outcome::odd, .observed = problem.summary});
}

Result Check::failed(const Problem& problem, Result evidence) const {
  evidence.id = id;
  evidence.subject = subject;
  evidence.expected = expected;
  evidence.severity = problem.severity;
  evidence.summary = problem.summary;
  evidence.advice = problem.advice;
  return evidence;
}

void append(Verdicts& verdicts, Verdicts more) {
  for (auto& verdict : more) verdicts.push_back(std::move(verdict));
}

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

std::string command_to_unset(const std::string& variable) {
  return os::is_windows ? "set " + variable + "=" : "unset " + variable;
}

}  // namespace clprobe
