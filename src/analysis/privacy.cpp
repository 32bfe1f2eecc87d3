#include "analysis/privacy.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "analysis/file_ids.hpp"
#include "text/paths.hpp"
#include "text/redaction.hpp"
#include "text/strings.hpp"

namespace clprobe {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view separators = "/\\";
constexpr std::string_view path_ends = " \t\r\n\"'`:;,=()[]<>";

// Names that machines and accounts often have, and that OpenCL's own vocabulary has too.
const text::Strings common_names{
    "root",   "user",   "admin",  "test",    "build",  "builder", "runner", "worker",  "default",
    "linux",  "debian", "ubuntu", "fedora",  "docker", "conda",   "host",   "local",   "localhost",
    "opencl", "pocl",   "mesa",   "clover",  "intel",  "nvidia",  "cuda",   "rocm",    "clprobe",
    "kernel", "device", "driver", "compute", "main",   "none",    "native", "generic", "vendors"};

bool is_letter(char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0; }
bool is_letter_or_digit(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }
bool is_one_of(char c, std::string_view set) { return set.find(c) != npos; }

// A place where a name occurs, and what stands around it.
struct Sighting {
  std::string_view before;
  std::string_view after;

  char previous() const { return before.empty() ? ' ' : before.back(); }
  char next() const { return after.empty() ? ' ' : after.front(); }

  bool is_word() const { return !is_letter_or_digit(previous()) && !is_letter_or_digit(next()); }
  bool is_whole_folder_or_address() const {
    const bool ends = is_one_of(next(), separators) || is_one_of(next(), path_ends);
    return (is_one_of(previous(), separators) && ends) ||
           (is_word() && (previous() == '@' || next() == '@'));
  }
  bool is_in_path_or_address() const {
    const auto start = before.substr(before.find_last_of(path_ends) + 1);
    const bool has_port = after.size() > 1 && next() == ':' &&
                          std::isdigit(static_cast<unsigned char>(after[1])) != 0;
    return is_word() && (has_port || next() == '@' || start.find_first_of("/\\@") != npos);
  }
  // Also straight after an option, as in -I/home/name, but not as the tail of a longer path.
  bool is_start_of_path() const {
    const auto start = before.substr(before.find_last_of(path_ends) + 1);
    const bool ends = !is_letter_or_digit(next()) && !is_one_of(next(), "_-");
    return ends &&
           (start.empty() || start == "//" ||
            (start.front() == '-' && std::all_of(start.begin() + 1, start.end(), is_letter)));
  }
};

using Test = bool (Sighting::*)() const;

void replace_where(std::string& text, std::string_view name, std::string_view mask, Test test) {
  if (name.empty()) return;
  for (auto at = text.find(name); at != npos; at = text.find(name, at + 1)) {
    const std::string_view all = text;
    if (!(Sighting{all.substr(0, at), all.substr(at + name.size())}.*test)()) continue;
    text.replace(at, name.size(), mask);
    at += mask.size() - 1;
  }
}

// Under sudo, or with a colleague's driver, paths lead into other people's home folders.
void mask_other_homes(std::string& text) {
  for (const std::string_view homes : {"/home/", "/Users/", "\\Users\\"}) {
    for (auto at = text.find(homes); at != npos; at = text.find(homes, at + 1)) {
      const auto start = at + homes.size();
      const auto end = std::min({text.find_first_of(separators, start),
                                 text.find_first_of(path_ends, start), text.size()});
      if (end > start) text.replace(start, end - start, "<user>");
    }
  }
}

// How boldly a name is masked depends on what a false match would spoil.
enum class Text : std::uint8_t {
  data,    // names, paths and properties, which programs read
  prose,   // our own sentences
  quoted,  // what a driver printed
};

class Masker {
 public:
  explicit Masker(const Identity& identity) : home_(identity.home_folder) {
    home_.erase(home_.find_last_not_of(separators) + 1);
    const auto& host = identity.host_name;
    names_ = {{host, "<host>"},
              {host.substr(0, host.find('.')), "<host>"},
              {identity.user_name, "<user>"}};
    // One may be a part of another, as in "alice" on "alice-laptop".
    std::stable_sort(names_.begin(), names_.end(),
                     [](const auto& a, const auto& b) { return a.first.size() > b.first.size(); });
    std::erase_if(names_, [](const auto& name) { return text::has({"user", "host"}, name.first); });
  }

  void operator()(std::string& text, Text kind) const {
    for (const auto& home : {home_, text::replace_all(home_, "\\", "/")}) {
      replace_where(text, home, "~", &Sighting::is_start_of_path);
    }
    mask_other_homes(text);
    for (const auto& [name, mask] : names_) replace_where(text, name, mask, test_for(name, kind));
  }

  void operator()(Value& value, Text kind) const {
    if (auto* string = value.get_ptr<std::string*>()) (*this)(*string, kind);
    if (!value.is_structured()) return;
    for (auto& item : value) (*this)(item, kind);
  }

  void operator()(Fields& fields, Text kind) const {
    for (auto& entry : fields) (*this)(entry.second, kind);
  }

  void operator()(Result& result) const {
    const bool quotes_log =
        !result.log.empty() && (result.outcome == Outcome::crashed || result.step == "build");
    for (auto* words : {&result.summary, &result.observed, &result.cause}) {
      (*this)(*words, quotes_log ? Text::quoted : Text::prose);
    }
    for (auto* words : {&result.expected, &result.advice, &result.purpose, &result.fault}) {
      (*this)(*words, Text::prose);
    }
    for (auto& words : result.workarounds) (*this)(words, Text::prose);
    for (auto* words : {&result.subject, &result.reason, &result.file}) (*this)(*words, Text::data);
    (*this)(result.log, Text::quoted);
  }

 private:
  static Test test_for(const std::string& name, Text kind) {
    if (kind == Text::quoted && name.size() > 2) return &Sighting::is_word;
    if (name.size() < 4 || text::has(common_names, name)) {
      return &Sighting::is_whole_folder_or_address;
    }
    return kind == Text::data ? &Sighting::is_in_path_or_address : &Sighting::is_word;
  }

  std::string home_;
  std::vector<std::pair<std::string, std::string>> names_;
};

// Advice is left alone: it is ours, and may have to name a file of the system.
void change_words(Result& result, std::string (*change)(std::string_view)) {
  for (auto* words :
       {&result.summary, &result.observed, &result.reason, &result.cause, &result.log})
    *words = change(*words);
  for (auto& entry : result.checks) {
    if (auto* words = entry.second.get_ptr<std::string*>()) *words = change(*words);
  }
}

void remove_secrets(Result& result) {
  const auto area = area_of(result.id);
  const bool is_of_program = area == "file" || area == "app" || result.id == "setup.watch";
  if (is_of_program) {
    auto log = text::without_quoted_source(result.log);
    const auto& whole = result.whole_log.empty() ? result.log : result.whole_log;
    if (area == "file" && result.quoted_source.empty() && text::trim(log) != text::trim(whole))
      result.quoted_source = whole;
    result.log = std::move(log);
  }
  if (is_of_program || area == "setup") change_words(result, text::without_option_values);
  if (is_of_program) {
    change_words(result, text::without_folders);
    result.subject = std::string(text::path_tail(result.subject));
  }
}

}  // namespace

void remove_users_secrets(Report& report) {
  // Drivers take further build options from variables.
  if (const auto variables = report.host.find("environment"); variables != report.host.end()) {
    for (auto& value : variables->second) {
      if (auto* words = value.get_ptr<std::string*>()) *words = text::without_option_values(*words);
    }
  }
  for (auto& result : report.setup) remove_secrets(result);
  for (auto& device : report.devices) {
    for (auto& result : device.results) remove_secrets(result);
  }
}

void remove_folders_of_files(Report& report) {
  std::set<std::string> paths;
  for (const auto& device : report.devices) {
    for (const auto& result : device.results) paths.insert(result.file);
  }
  const auto names = text::distinct_tails(paths);
  for (auto& device : report.devices) {
    for (auto& result : device.results) {
      result.file_key = key_of_file(result);
      if (text::is_below_working_folder(result.file)) continue;
      result.whole_path = std::exchange(result.file, names.at(result.file));
    }
  }
}

Result for_terminal(Result result) {
  if (!result.whole_path.empty()) result.file = result.whole_path;
  if (result.whole_log.empty()) return result;
  for (auto* words : {&result.summary, &result.observed, &result.log})
    *words = text::with_whole_messages(*words, result.log, result.whole_log);
  return result;
}

Report for_terminal(Report report) {
  for (auto& device : report.devices) {
    for (auto& oddity : device.oddities) {
      if (const auto* lead = device.result(oddity.id))
        oddity.summary = text::with_whole_messages(oddity.summary, lead->log, lead->whole_log);
    }
    for (auto& result : device.results) result = for_terminal(std::move(result));
  }
  return report;
}

void mask_identity(Report& report, const Identity& identity) {
  const Masker mask(identity);
  mask(report.host, Text::prose);
  for (auto& driver : report.drivers) {
    for (auto* path : {&driver.icd, &driver.library}) mask(*path, Text::data);
    for (auto& platform : driver.platforms) {
      for (auto* name : {&platform.name, &platform.version}) mask(*name, Text::data);
      mask(platform.info, Text::data);
    }
  }
  for (auto& result : report.setup) mask(result);
  for (auto& device : report.devices) {
    for (auto* name : {&device.name, &device.platform, &device.driver_version}) {
      mask(*name, Text::data);
    }
    mask(device.info, Text::data);
    mask(device.facts, Text::data);
    for (auto& result : device.results) mask(result);
  }
}

}  // namespace clprobe
