#include "build/support.hpp"

#include <algorithm>
#include <atomic>
#include <cctype>
#include <chrono>
#include <thread>

#include "text/diagnostics.hpp"
#include "text/unicode.hpp"

namespace clprobe::probes {
namespace {

constexpr std::size_t longest_quote = 160;

// As a whole name: "-w" is not in "-warnings", nor "cl_khr_fp16" in "cl_khr_fp16_more".
bool names(std::string_view line, std::string_view name) {
  const auto continues_at = [&](std::size_t at) {
    return at < line.size() && (std::isalnum(static_cast<unsigned char>(line[at])) != 0 ||
                                line[at] == '_' || line[at] == '-');
  };
  for (auto at = line.find(name); at != line.npos; at = line.find(name, at + 1)) {
    if (!continues_at(at - 1) && !continues_at(at + name.size())) return true;
  }
  return false;
}

bool objects(std::string_view line) {
  // That the linker has no use for an option says nothing of the compiler.
  if (text::contains(line, "link option")) return false;
  const auto words = {"warning", "not supported", "unsupported", "ignor", "unknown", "unrecogni"};
  return std::any_of(words.begin(), words.end(), [lowered = text::lower(line)](const char* word) {
    return text::contains(lowered, word);
  });
}

// std::atomic_ref is missing from some standard libraries.
std::atomic<cl_int>& counter_at(void* address) {
  static_assert(sizeof(std::atomic<cl_int>) == sizeof(cl_int));
  return *static_cast<std::atomic<cl_int>*>(address);
}

void CL_CALLBACK count_build(cl_program /*program*/, void* calls) { ++counter_at(calls); }

bool await_build_callback(Fixture& test, const Host<cl_int>& calls) {
  test.note_helper("await_build_callback", {calls});
  for (int i = 0; i < 2000 && counter_at(calls.address()) == 0; ++i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return counter_at(calls.address()) != 0;
}

Host<cl_build_status> build_status(Fixture& test, const Program& program) {
  return test.query<cl_build_status>(cl::GetProgramBuildInfo, program, test.device(),
                                     NAMED(CL_PROGRAM_BUILD_STATUS));
}

}  // namespace

Host<cl_int> reported_by(Fixture& test, const Kernel& kernel, std::size_t count) {
  const auto out = test.output<cl_int>(count);
  test.run(kernel, {.global = 1, .local = 1}, {out});
  return test.read(out);
}

Host<cl_int> reported_by(Fixture& test, const Program& program, std::size_t count) {
  const auto kernel = test.kernel(program, "report");
  auto values = reported_by(test, kernel, count);
  test.release(kernel);
  return values;
}

std::string quoted_options(const std::string& options) {
  return "'" + text::printable(text::shortened(options, longest_quote)) + "'";
}

Program expect_builds(Fixture& test, const std::string& options, Caching caching) {
  auto program = test.program_from(test.source(), caching);
  expect_builds(test, program, options,
                options.empty() ? "the source" : "a build with " + quoted_options(options));
  return program;
}

void expect_builds(Fixture& test, const Program& program, const std::string& options,
                   const std::string& what) {
  test.expect_success(test.try_build(program, options), what);
  expect_build_status(test, program, NAMED(CL_BUILD_SUCCESS), "after a build");
}

void expect_program_refused(Fixture& test, const Tried<Program>& created, const std::string& what) {
  const bool exists = created.status.ok() && created.result.get() != nullptr;
  test.expect_refused(exists ? test.try_build(created.result, "") : created.status, what);
}

void check_build(Fixture& test, const std::string& options,
                 const std::function<void(const Program&)>& check, Caching caching) {
  test.shared_or_alone([&] {
    const auto shared = test.shared_program();
    if (shared) expect_build_status(test, *shared, NAMED(CL_BUILD_SUCCESS), "after a build");
    check(shared ? *shared : expect_builds(test, options, caching));
  });
}

void blame_the_preprocessor(Failure& failure) {
  if (failure.kind == Failure::Kind::wrong_result) failure.kind = Failure::Kind::unexpected;
}

std::optional<Objection> objection_to(std::string_view log, const std::string& name,
                                      std::size_t directive_line) {
  for (const auto& [words, context, line] : text::diagnostics_in(log)) {
    if (!objects(words)) continue;
    const auto quote = text::shortened(text::signature(words), longest_quote);
    if (names(words, name) || names(context, name)) return Objection{quote, name};
    // The line alone may be one of the driver's own headers, or be counted from their start.
    const auto message = words.substr(words.rfind(": ") + 1);
    if (line != 0 && line == directive_line && context.empty() && !text::contains(message, "cl_") &&
        (text::contains(words, "pragma") || text::contains(message, "extension"))) {
      return Objection{quote, std::string(text::trim(message))};
    }
  }
  return std::nullopt;
}

void expect_no_objection(Fixture& test, const Program& program, const std::string& name,
                         const std::string& subject, std::size_t directive_line) {
  const auto log = test.build_log(program);
  const auto objection = objection_to(log.view(), name, directive_line);
  if (!objection) return;
  test.attach_log(log.view());
  test.phrase_next(text::format("{} draws a warning: {}", subject, objection->words));
  test.expect_count(log, objection->mark, 0, "the build log");
}

void expect_build_status(Fixture& test, const Program& program, Named expected,
                         const std::string& when) {
  test.expect_all(build_status(test, program), static_cast<cl_build_status>(expected.value),
                  text::format("the build status {}, which should be {}", when, expected.name));
}

Need lacking(const Need& need) {
  return {"to lack " + need.what, [=](const Claims& claims) { return !need.is_met(claims); }};
}

Need c_version_listed(Version number) {
  return {"OpenCL C " + version_text(number), [=](const Claims& claims) {
            const auto all = claims.c_versions();
            return std::find(all.begin(), all.end(), number) != all.end();
          }};
}

std::string standard_option(Version number) { return "-cl-std=CL" + version_text(number); }

std::string standard_id(Version number) {
  return "cl" + text::replace_all(version_text(number), ".", "-");
}

Callback<BuildNotifier> counting_callback() { return {count_build, "count_build"}; }

void expect_one_callback(Fixture& test, const Program& program, const Host<cl_int>& calls) {
  // The last wait starts after the build has ended, however slow the machine is.
  for (bool is_building = true; is_building;) {
    is_building = build_status(test, program)[0] == CL_BUILD_IN_PROGRESS;
    if (await_build_callback(test, calls)) break;
  }
  test.expect_all(calls, 1, "the number of calls of the callback");
}

}  // namespace clprobe::probes
