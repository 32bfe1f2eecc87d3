#include "launch/built_in.hpp"

#include <algorithm>

#include "launch/building.hpp"
#include "launch/parser.hpp"
#include "launch/test_run.hpp"
#include "launch/words.hpp"
#include "probe/spec.hpp"
#include "text/format.hpp"

namespace clprobe::launch {
namespace {

struct BuiltInFile : TestFile {
  std::string id;
  std::string code;  // without the header
};

// "OpenCL_C#anchor" stands for that place in the unified specification.
std::string link_to(const std::string& place) {
  const auto pieces = text::split(place, '#');
  if (place.starts_with("https://")) return place;
  if (pieces.size() == 2 && text::has({"OpenCL_C", "OpenCL_API", "OpenCL_Env"}, pieces[0])) {
    return spec::page(std::string(pieces[0]), std::string(pieces[1]));
  }
  throw Malformed("spec must be a link, or of the form OpenCL_C#anchor or OpenCL_API#anchor");
}

BuiltInFile read_built_in(const text::EmbeddedFile& embedded) try {
  const auto path = text::split(embedded.name, '/');
  const auto content = as_utf8(embedded.content);
  BuiltInFile file{
      parse_kernel_file(content),
      text::format("{}.{}", path.at(1), path.back().substr(0, path.back().rfind('.')))};
  const bool is_probe = file.probe.workaround_for.empty();
  if (is_probe && (file.probe.summary.empty() || file.probe.advice.empty()))
    throw Malformed("a probe needs a summary, a spec and advice");
  if (file.tests.empty() && !file.build_must_fail) throw Malformed("a probe needs a [test]");
  if (!(file.required.device_pattern + file.required.platform_pattern).empty()) {
    throw Malformed("a probe must not depend on a driver's name");
  }
  if (is_probe) file.probe.spec = link_to(file.probe.spec);
  file.code = text::format("{}{}\n", content.substr(0, content.find("/*!")),
                           text::trim(content.substr(content.find("!*/") + 3)));
  return file;
} catch (const Malformed& problem) {
  const auto line = problem.line == 0 ? "" : text::format(":{}", problem.line);
  throw std::logic_error(text::format("{}{}: {}", embedded.name, line, problem.what()));
}

// Whether two files can be one program. A directive would reach into the other's code. Any other
// name that both define only makes the shared build fail, and then each is built alone.
bool can_share(const BuiltInFile& one, const BuiltInFile& other) {
  const auto keeps_to_itself = [](const BuiltInFile& file, const BuiltInFile& neighbour) {
    return !file.build_must_fail && !text::contains(file.code, "#") &&
           std::none_of(file.tests.begin(), file.tests.end(), [&](const Launch& test) {
             return text::contains_word(neighbour.code, test.kernel);
           });
  };
  return keeps_to_itself(one, other) && keeps_to_itself(other, one);
}

void run_file(Fixture& fixture, const BuiltInFile& file) {
  if (file.build_must_fail) return check_build(fixture, file);
  const auto program = fixture.program();
  for (const auto& test : file.tests) {
    const auto run = [&] { run_test(fixture, program, test); };
    test.name.empty() ? run() : fixture.in_case(test.name, run);
  }
}

bool uses_64_bit_integers(const BuiltInFile& file) {
  const auto code = text::without_line_comments(file.code);
  for (const std::string scalar : {"long", "ulong"}) {
    for (const auto* width : {"", "2", "3", "4", "8", "16"}) {
      if (text::contains_word(code, scalar + width)) return true;
    }
  }
  return false;
}

void add_file(Catalog& catalog, const BuiltInFile& file, const Source& source) {
  auto claimed = needs_of(file.required);
  for (const auto& name : file.required.platform_extensions)
    claimed.push_back(needs::extension(name));
  if (std::any_of(file.tests.begin(), file.tests.end(), uses_images))
    claimed.push_back(needs::images());
  if (uses_64_bit_integers(file)) claimed.push_back(needs::int64());
  const auto& keys = file.probe;
  const KernelSpec kernel{.source = source,
                          .name = file.tests.empty() ? "" : file.tests.front().kernel,
                          .parts = {file.id},
                          .options = file.options,
                          .newest_standard = file.required.oldest_c >= version(2, 0)};
  const auto body = [file](Fixture& fixture) { run_file(fixture, file); };
  if (!keys.workaround_for.empty())
    return catalog.add_workaround(keys.workaround_for, {keys.advice, body, kernel});
  catalog.add({.id = file.id,
               .summary = keys.summary,
               .subject = keys.subject,
               .spec = keys.spec,
               .advice = keys.advice,
               .severity = keys.severity,
               .impact = keys.impact,
               .needs = claimed,
               .after = keys.after,
               .kernel = kernel,
               .trigger = keys.trigger},
              body);
}

}  // namespace

void add_built_in_files(Catalog& catalog, const std::vector<text::EmbeddedFile>& files) {
  std::vector<std::vector<BuiltInFile>> programs;
  for (const auto& embedded : files) {
    auto file = read_built_in(embedded);
    auto home = std::find_if(programs.begin(), programs.end(), [&](const auto& sharers) {
      return std::all_of(sharers.begin(), sharers.end(),
                         [&](const auto& other) { return can_share(file, other); });
    });
    (home != programs.end() ? *home : programs.emplace_back()).push_back(std::move(file));
  }
  for (const auto& sharers : programs) {
    Source::Replacements parts;
    for (const auto& file : sharers) parts.emplace_back(file.id, file.code);
    const auto source = Source::of_parts("the program of " + sharers.front().id, parts);
    for (const auto& file : sharers) add_file(catalog, file, source);
  }
}

}  // namespace clprobe::launch
