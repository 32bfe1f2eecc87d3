#include "launch/parser.hpp"

#include <algorithm>
#include <array>

#include "launch/argument_parser.hpp"
#include "launch/name_pattern.hpp"
#include "launch/words.hpp"
#include "text/format.hpp"

namespace clprobe::launch {
namespace {

using Setting = std::string_view;
using Sizes = std::vector<std::size_t>;

constexpr std::size_t most_dimensions = 3;

std::size_t line_at(std::string_view content, std::size_t position) {
  std::size_t line = 0;
  for (auto rest = content.substr(0, position + 1); !rest.empty(); take_line(rest)) ++line;
  return line;
}

std::string_view without_comment(std::string_view line) {
  return text::trim(line.substr(0, line.find('#')));
}

// "test" for "[test]", and "" for a line that starts no section.
std::string section_of(std::string_view statement) {
  if (!statement.starts_with('[') || !statement.ends_with(']')) return {};
  return text::lower(text::join(text::words(statement.substr(1, statement.size() - 2)), " "));
}

const text::Strings& sections() {
  static const text::Strings names{"config", "unit", "test", "program source", "program binary"};
  return names;
}

// Where the first line that starts a section is, or the size of the text.
std::size_t first_section(std::string_view content) {
  for (auto rest = content; !rest.empty();) {
    const auto position = content.size() - rest.size();
    if (text::has(sections(), section_of(without_comment(take_line(rest))))) return position;
  }
  return content.size();
}

Sizes parse_sizes(Setting value) {
  Words words(value);
  Sizes sizes;
  while (!words.at_end() && sizes.size() < most_dimensions) {
    sizes.push_back(parse_count(words.take("a size"), limits::work_size));
  }
  words.expect_end();
  return sizes;
}

Sizes parse_optional_sizes(Setting value) {
  return text::lower(value) == "null" ? Sizes() : parse_sizes(value);
}

std::size_t parse_dimensions(Setting value) {
  const auto dimensions = parse_count(value, most_dimensions);
  if (dimensions == 0) throw Malformed("dimensions must be 1, 2 or 3");
  return dimensions;
}

int parse_c_version(Setting value) {
  const text::Strings known{"10", "11", "12", "20", "21", "22", "30", "31"};
  if (!text::has(known, value)) {
    throw Malformed(in_quotes(value) + " is no version of OpenCL C: write 12 for 1.2");
  }
  return static_cast<int>(parse_count(value, 99)) * 10;
}

template <class Rating>
Rating parse_rating(std::string_view key, std::string_view value, Rating highest) {
  text::Strings names;
  for (auto i = static_cast<int>(highest); i >= 0; --i) {
    names.emplace_back(name_of(static_cast<Rating>(i)));
    if (text::lower(value) == names.back()) return static_cast<Rating>(i);
  }
  refuse_unknown(key, value, names);
}

// Links and sentences may hold a '#'.
bool is_prose(std::string_view statement) {
  const auto key = text::lower(text::trim(statement.substr(0, statement.find(':'))));
  return text::has({"summary", "subject", "spec", "advice", "recorded_on"}, key);
}

void set_program(auto& file, ProgramText program) {
  if (!file.program.content.empty() || !file.program.file.empty()) {
    throw Malformed("the file already has a program");
  }
  program.constants = std::move(file.program.constants);
  file.program = std::move(program);
}

std::string parse_path(Setting value) {
  const bool is_quoted = value.size() > 2 && value.starts_with('"') && value.ends_with('"');
  return std::string(is_quoted ? value.substr(1, value.size() - 2) : value);
}

// As in a URL, "%23" stands for '#'.
std::string parse_escaped(Setting value) {
  std::string plain;
  for (auto at = value.find('%'); at != value.npos; at = value.find('%')) {
    const auto digits = value.substr(at + 1, 2);
    if (digits.size() < 2 || digits == "00" ||
        digits.find_first_not_of("0123456789abcdefABCDEF") != digits.npos)
      throw Malformed(in_quotes(value.substr(at, 3)) + " is no character: write %25 for %");
    plain.append(value.substr(0, at)) +=
        static_cast<char>(std::stoi(std::string(digits), nullptr, 16));
    value.remove_prefix(at + 3);
  }
  return plain.append(value);
}

template <class Target>
struct Key {
  std::string_view name;
  void (*set)(Target& target, Setting value);
};

// clang-format off
// The first unit has these in [config].
template <class Target>
constexpr std::array<Key<Target>, 5> unit_keys{{
    {"program_source_file", [](Target& u, Setting v) { set_program(u, {.file = parse_path(v)}); }},
    {"program_spirv_file", [](Target& u, Setting v) { set_program(u, {.is_binary = true, .file = parse_path(v), .is_spirv = true}); }},
    {"specialization_constant", [](Target& u, Setting v) { u.program.constants.push_back(parse_constant(v)); }},
    {"build_options", [](Target& u, Setting v) { u.options = v; }},
    {"escaped_build_options", [](Target& u, Setting v) { u.options = parse_escaped(v); }},
}};

constexpr std::array<Key<TestFile>, 20> config_keys{{
    {"name", [](TestFile& f, Setting v) { f.name = v; }},
    {"clc_version_min", [](TestFile& f, Setting v) { f.required.oldest_c = parse_c_version(v); }},
    {"clc_version_max", [](TestFile& f, Setting v) { f.required.newest_c = parse_c_version(v); }},
    {"platform_regex", [](TestFile& f, Setting v) { f.required.platform_pattern = checked_pattern(v); }},
    {"device_regex", [](TestFile& f, Setting v) { f.required.device_pattern = checked_pattern(v); }},
    {"require_platform_extensions", [](TestFile& f, Setting v) { f.required.platform_extensions = text::words(v); }},
    {"require_device_extensions", [](TestFile& f, Setting v) { f.required.device_extensions = text::words(v); }},
    {"need_image_support", [](TestFile& f, Setting v) { f.required.images = parse_flag(v); }},
    {"program_binary_file", [](TestFile& f, Setting v) { set_program(f, {.is_binary = true, .file = parse_path(v)}); }},
    {"link_options", [](TestFile& f, Setting v) { f.link_options = v; }},
    {"expect_build_fail", [](TestFile& f, Setting v) { f.build_must_fail = parse_flag(v); }},
    {"summary", [](TestFile& f, Setting v) { f.probe.summary = v; }},
    {"subject", [](TestFile& f, Setting v) { f.probe.subject = v; }},
    {"spec", [](TestFile& f, Setting v) { f.probe.spec = v; }},
    {"advice", [](TestFile& f, Setting v) { f.probe.advice = v; }},
    {"severity", [](TestFile& f, Setting v) { f.probe.severity = parse_rating("severity", v, Severity::violation); }},
    {"impact", [](TestFile& f, Setting v) { f.probe.impact = parse_rating("impact", v, Impact::everyday); }},
    {"workaround_for", [](TestFile& f, Setting v) { f.probe.workaround_for = text::words(v); }},
    {"trigger", [](TestFile& f, Setting v) { f.probe.trigger = v; }},
    {"after", [](TestFile& f, Setting v) { f.probe.after = text::words(v); }},
}};

// In [config] these are defaults for every test.
constexpr std::array<Key<Launch>, 6> launch_keys{{
    {"kernel_name", [](Launch& t, Setting v) { t.kernel = v; }},
    {"expect_test_fail", [](Launch& t, Setting v) { t.must_fail = parse_flag(v); }},
    {"dimensions", [](Launch& t, Setting v) { t.dimensions = parse_dimensions(v); }},
    {"global_size", [](Launch& t, Setting v) { t.global = parse_sizes(v); }},
    {"local_size", [](Launch& t, Setting v) { t.local = parse_optional_sizes(v); }},
    {"global_offset", [](Launch& t, Setting v) { t.offset = parse_optional_sizes(v); }},
}};

constexpr std::array<Key<Launch>, 5> test_keys{{
    {"name", [](Launch& t, Setting v) { t.name = v; }},
    {"arg_in", [](Launch& t, Setting v) { add_argument(t, Direction::in, v); }},
    {"arg_out", [](Launch& t, Setting v) { add_argument(t, Direction::out, v); }},
    {"arg_recorded", [](Launch& t, Setting v) { add_argument(t, Direction::recorded, v); }},
    {"recorded_on", [](Launch& t, Setting v) { t.recorded_on = v; }},
}};
// clang-format on

template <class Target, std::size_t N>
bool set_key(const std::array<Key<Target>, N>& keys, Target& target, Setting name, Setting value) {
  const auto key =
      std::find_if(keys.begin(), keys.end(), [&](const auto& one) { return one.name == name; });
  if (key == keys.end()) return false;
  if (value.empty()) throw Malformed(in_quotes(name) + " has no value");
  key->set(target, value);
  return true;
}

text::Strings names_of(const auto&... tables) {
  text::Strings names;
  const auto add = [&](const auto& keys) {
    for (const auto& key : keys) names.emplace_back(key.name);
  };
  (add(tables), ...);
  return names;
}

void check_units(const TestFile& file) {
  for (const auto& [program, options] : file.units()) {
    const auto refuse = [line = program.line](const char* cause) { throw Malformed(cause, line); };
    if (program.content.empty() && program.file.empty())
      refuse("the [unit] has no program_source_file or program_spirv_file");
    if (!program.constants.empty() && !program.is_spirv)
      refuse("a specialization_constant needs a program_spirv_file");
    if (file.is_linked() &&
        (program.is_binary != program.is_spirv || program.is_spirv != file.program.is_spirv))
      refuse("what is linked must be all source, or all SPIR-V");
    if (file.is_linked() && file.build_must_fail)
      refuse("a file with expect_build_fail cannot be linked");
  }
}

void fit_to_dimensions(const Launch& test, Sizes& sizes, std::string_view key) {
  if (sizes.empty()) return;
  sizes.resize(test.dimensions);
  if (std::find(sizes.begin(), sizes.end(), 0) == sizes.end()) return;
  throw Malformed(text::format("the test has {}, so {} needs as many sizes above 0",
                               text::counted(test.dimensions, "dimension"), key),
                  test.line);
}

void complete(Launch& test) {
  if (test.kernel.empty()) throw Malformed("the test has no kernel_name", test.line);
  fit_to_dimensions(test, test.global, "global_size");
  fit_to_dimensions(test, test.local, "local_size");
  if (!test.offset.empty()) test.offset.resize(test.dimensions);
  for (std::size_t i = 0; i < test.arguments.size(); ++i) {
    const auto& argument = test.arguments[i];
    if (argument.index != i)
      throw Malformed(text::format("the test leaves out argument {}", i), test.line);
    if (argument.kind == TestArgument::Kind::alias &&
        (argument.same_as >= i || !test.arguments[argument.same_as].has_own_memory())) {
      throw Malformed(text::format("argument {} must be the same_as an earlier buffer or image", i),
                      test.line);
    }
    const auto& owner =
        test.arguments[argument.kind == TestArgument::Kind::alias ? argument.same_as : i];
    if (argument.offset > (owner.kind == TestArgument::Kind::buffer ? owner.size() : 0))
      throw Malformed(text::format("the offset of argument {} is in no buffer", i), test.line);
  }
}

class HeaderParser {
 public:
  HeaderParser(std::string_view header, std::size_t first_line, std::string_view source)
      : rest_(header), next_line_(first_line) {
    file_.has_header = true;
    file_.program.content = source;
  }

  TestFile run() {
    while (!rest_.empty()) {
      line_ = next_line_;
      try {
        read_statement(take_statement());
      } catch (const Malformed& malformed) {
        throw Malformed(malformed.what(), line_);
      }
    }
    if (config_line_ == 0) throw Malformed("there is no [config] section");
    const auto& required = file_.required;
    if (required.newest_c != 0 && required.newest_c < required.oldest_c) {
      throw Malformed("clc_version_max is below clc_version_min", config_line_);
    }
    if (file_.program.content.empty() && file_.program.file.empty()) {
      throw Malformed("there is no program: add program_source_file or a [program source] section",
                      config_line_);
    }
    check_units(file_);
    for (auto& test : file_.tests) complete(test);
    return std::move(file_);
  }

 private:
  // One line, joined to the next as long as it ends in a backslash.
  std::string take_statement() {
    std::string statement;
    auto ahead = rest_;
    const bool has_comments = !is_prose(take_line(ahead));
    for (bool goes_on = true; goes_on && !rest_.empty(); ++next_line_) {
      auto line = has_comments ? without_comment(take_line(rest_)) : text::trim(take_line(rest_));
      goes_on = line.ends_with('\\');
      if (goes_on) line.remove_suffix(1);
      statement.append(has_comments ? line : text::trim(line)) += ' ';
    }
    if (statement.find('\0') != statement.npos) throw Malformed("this is not UTF-8 text");
    return std::string(text::trim(statement));
  }

  void read_statement(std::string_view statement) {
    if (statement.empty()) return;
    if (const auto section = section_of(statement); !section.empty()) return begin(section);
    const auto colon = statement.find(':');
    if (colon == statement.npos) {
      throw Malformed("expected 'key: value' or '[section]', not " + in_quotes(statement));
    }
    set(text::lower(text::trim(statement.substr(0, colon))),
        text::trim(statement.substr(colon + 1)));
  }

  void begin(const std::string& section) {
    if (!text::has(sections(), section)) refuse_unknown("section", section, sections());
    section_ = section;
    if (section == "config") {
      if (config_line_ != 0) throw Malformed("there is a second [config] section");
      config_line_ = line_;
    } else if (section == "test") {
      begin_test();
    } else if (section == "unit") {
      file_.further_units.push_back({{.line = line_}});
    } else {
      read_program(section == "program binary");
    }
  }

  void begin_test() {
    if (config_line_ == 0) throw Malformed("[config] must come before [test]");
    if (file_.build_must_fail) throw Malformed("a file with expect_build_fail can have no test");
    if (file_.tests.size() == limits::tests) {
      throw Malformed(text::format("the file is past the limit of {} tests", limits::tests));
    }
    file_.tests.push_back(defaults_);
    file_.tests.back().line = line_;
  }

  void read_program(bool is_binary) {
    auto body = rest_.substr(0, first_section(rest_));
    if (text::trim(body).empty()) throw Malformed("the section is empty");
    rest_.remove_prefix(body.size());
    // With these, the compiler's line numbers are the file's.
    const std::string padding(is_binary ? 0 : next_line_ - 1, '\n');
    set_program(file_, {.is_binary = is_binary, .content = padding + std::string(body)});
    for (; !body.empty(); take_line(body)) ++next_line_;
  }

  void set(const std::string& key, Setting value) {
    if (section_ == "config") {
      if (!set_key(config_keys, file_, key, value) &&
          !set_key(unit_keys<TestFile>, file_, key, value) &&
          !set_key(launch_keys, defaults_, key, value)) {
        refuse_unknown("[config] key", key,
                       names_of(config_keys, unit_keys<TestFile>, launch_keys));
      }
      if (key.starts_with("program_")) file_.program.line = line_;
    } else if (section_ == "unit") {
      auto& unit = file_.further_units.back();
      if (!set_key(unit_keys<Unit>, unit, key, value))
        refuse_unknown("[unit] key", key, names_of(unit_keys<Unit>));
      if (key.starts_with("program_")) unit.program.line = line_;
    } else if (section_ == "test") {
      auto& test = file_.tests.back();
      if (!set_key(test_keys, test, key, value) && !set_key(launch_keys, test, key, value)) {
        refuse_unknown("[test] key", key, names_of(test_keys, launch_keys));
      }
    } else {
      throw Malformed(in_quotes(key) + " stands before [config]");
    }
  }

  std::string_view rest_;
  std::size_t next_line_;
  std::size_t line_ = 0;  // on which the current statement starts
  std::size_t config_line_ = 0;
  std::string section_;
  Launch defaults_;
  TestFile file_;
};

// Doxygen's comments start in the same way. One with a misspelt section must not pass for those,
// or its tests would silently not run.
bool is_header(std::string_view comment) {
  if (first_section(comment) < comment.size()) return true;
  return comment.ends_with('!') &&
         (text::contains(comment, "arg_") || text::contains(comment, "kernel_name") ||
          text::trim(comment).starts_with('['));
}

void refuse_zero_bytes(std::string_view source) {
  if (const auto zero = source.find('\0'); zero != source.npos) {
    throw Malformed("this is not UTF-8 text", line_at(source, zero));
  }
}

}  // namespace

TestFile parse_kernel_file(std::string_view content) {
  const auto source = as_utf8(content);
  refuse_zero_bytes(source);
  if (text::trim(source).empty()) throw Malformed("the file is empty");
  constexpr std::string_view opening = "/*!";
  for (auto start = source.find(opening); start != source.npos;) {
    const auto end = source.find("*/", start + opening.size());
    auto comment = source.substr(0, end).substr(start + opening.size());
    if (is_header(comment)) {
      const auto line = line_at(source, start);
      if (end == source.npos || !comment.ends_with('!')) {
        throw Malformed("the header that starts here does not end with '!*/'", line);
      }
      comment.remove_suffix(1);
      return HeaderParser(comment, line, source).run();
    }
    start = source.find(opening, end);
  }
  return {{.program = {.content = std::string(source)}}};
}

TestFile parse_program_test(std::string_view content) {
  return HeaderParser(as_utf8(content), 1, "").run();
}

}  // namespace clprobe::launch
