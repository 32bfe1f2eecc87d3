#include "launch/building.hpp"

#include <algorithm>

#include "launch/name_pattern.hpp"
#include "launch/words.hpp"
#include "text/redaction.hpp"

namespace clprobe::launch {
namespace {

// The device's own version of the language, or the nearest that the file allows. 0 if there is
// none. OpenCL C 3.0 does not stand in for 2.0 by itself, since most of 2.0 is optional in it.
Version c_version_for(const Requirements& required, const Claims& claims) {
  const auto own =
      std::max(parse_version(claims.text("CL_DEVICE_OPENCL_C_VERSION")), version(1, 0));
  if (own >= required.oldest_c) {
    return required.newest_c == 0 ? own : std::min(own, required.newest_c);
  }
  const auto offered = claims.c_versions();
  return std::count(offered.begin(), offered.end(), required.oldest_c) > 0 ? required.oldest_c : 0;
}

std::string platform_text(Fixture& fixture, Named property) {
  return std::string(fixture.query_text(cl::GetPlatformInfo, fixture.platform(), property).view());
}

void skip_unless_meant(Fixture& fixture, const Requirements& required) {
  if (const auto& pattern = required.device_pattern;
      !pattern.empty() && !name_matches(pattern, fixture.claims().text("CL_DEVICE_NAME"))) {
    Fixture::skip("the device's name does not match " + in_quotes(pattern));
  }
  if (const auto& pattern = required.platform_pattern;
      !pattern.empty() && !name_matches(pattern, platform_text(fixture, NAMED(CL_PLATFORM_NAME)))) {
    Fixture::skip("the platform's name does not match " + in_quotes(pattern));
  }
  for (const auto& name : required.platform_extensions) {
    if (!text::contains_word(platform_text(fixture, NAMED(CL_PLATFORM_EXTENSIONS)), name)) {
      Fixture::skip("the platform does not claim " + name);
    }
  }
}

Host<unsigned char> host_bytes_of(Fixture& fixture, const std::string& bytes, const char* stem) {
  return fixture.host(std::vector<unsigned char>(bytes.begin(), bytes.end()), stem);
}

Tried<Program> try_binary(Fixture& fixture, const ProgramText& text) {
  const auto bytes = host_bytes_of(fixture, text.content, "binary");
  if (!text.is_spirv) {
    return fixture.try_create(cl::CreateProgramWithBinary, fixture.context(), 1, fixture.device(),
                              fixture.sizes({bytes.size()}),
                              fixture.list<const unsigned char*>({bytes}), nullptr);
  }
  const auto claims = fixture.claims();
  if (claims.api_version() < version(2, 1) ||
      !text::contains(claims.text("CL_DEVICE_IL_VERSION"), "SPIR-V"))
    Fixture::skip("the device takes no SPIR-V");
  return fixture.try_create(cl::CreateProgramWithIL, fixture.context(), bytes, bytes.size());
}

Program unbuilt_program(Fixture& fixture, const ProgramText& text) {
  if (!text.is_binary) return fixture.program_from(text.content);
  const auto created = try_binary(fixture, text);
  fixture.expect_success(created.status, "the binary");
  for (const auto& [id, bytes] : text.constants) {
    fixture.call(cl::SetProgramSpecializationConstant, created.result, id, bytes.size(),
                 host_bytes_of(fixture, bytes, "constant"));
  }
  return created.result;
}

std::string options_of_unit(const TestProgram& file, const std::string& options,
                            const Claims& claims) {
  const auto chosen = c_version_for(file.required, claims);
  // -cl-std has no value for OpenCL C 1.0.
  if (!file.has_header || file.program.is_binary || chosen < version(1, 1) ||
      text::contains(options, "-cl-std")) {
    return options;
  }
  return options + (options.empty() ? "" : " ") + "-cl-std=CL" + version_text(chosen);
}

void expect_built(Fixture& fixture, const Program& program, const Status& status,
                  const std::string& what) {
  if (!status.ok() && program.get() != nullptr)
    fixture.attach_log(fixture.build_log(program).view());
  fixture.expect_success(status, what);
}

Program linked_program(Fixture& fixture, const TestProgram& file, const std::string& job_options) {
  if (fixture.claims().api_version() < version(1, 2))
    Fixture::skip("the device is too old to link programs");
  std::vector<Operand> objects;
  for (const auto& unit : file.units()) {
    const auto object = unbuilt_program(fixture, unit.program);
    const auto own = options_of_unit(file, unit.options, fixture.claims()) + " " + job_options;
    objects.emplace_back(object);
    expect_built(
        fixture, object,
        fixture.try_call(cl::CompileProgram, object, 1, fixture.device(),
                         std::string(text::trim(own)), 0, nullptr, nullptr, nullptr, nullptr),
        text::format("unit {}", objects.size()));
  }
  const auto options = file.link_options.empty() ? Parameter<const char*>(nullptr)
                                                 : Parameter<const char*>(file.link_options);
  const auto linked =
      fixture.try_create(cl::LinkProgram, fixture.context(), 1, fixture.device(), options,
                         objects.size(), fixture.list<cl_program>(objects), nullptr, nullptr);
  expect_built(fixture, linked.result, linked.status, "the link");
  return linked.result;
}

void check_refusal(Fixture& fixture, const TestProgram& file) {
  skip_unless_meant(fixture, file.required);
  if (file.program.is_binary) {
    const auto created = try_binary(fixture, file.program);
    if (!created.status.ok()) return fixture.expect_refused(created.status, "the binary");
  }
  fixture.expect_refused(fixture.try_build(unbuilt_program(fixture, file.program),
                                           options_for(file, fixture.claims())),
                         "a program with expect_build_fail");
}

}  // namespace

std::string options_for(const TestProgram& file, const Claims& claims) {
  return options_of_unit(file, file.options, claims);
}

std::vector<Need> needs_of(const Requirements& required) {
  std::vector<Need> all;
  if (required.oldest_c != 0) {
    all.push_back({"OpenCL C " + version_text(required.oldest_c), [required](const Claims& claims) {
                     return c_version_for(required, claims) != 0;
                   }});
  }
  if (required.images) all.push_back(needs::images());
  for (const auto& name : required.device_extensions) all.push_back(needs::extension(name));
  return all;
}

bool has_shared_memory(const Claims& claims) {
  return claims.api_version() >= version(2, 0) &&
         claims.lists("CL_DEVICE_SVM_CAPABILITIES", "CL_DEVICE_SVM_COARSE_GRAIN_BUFFER");
}

std::string without_traces_of_options(const TestProgram& file, std::string_view words) {
  if (words.empty()) return "";
  std::string source;
  for (const auto& unit : file.units()) {
    if (!unit.program.is_binary) source += unit.program.content + "\n";
  }
  return text::without_traces_of(file.all_options(), words, source);
}

Program program_of(Fixture& fixture, const TestProgram& file) {
  skip_unless_meant(fixture, file.required);
  const auto options = options_for(file, fixture.claims());
  if (!file.program.is_binary && !file.is_linked())
    return fixture.build_once(file.program.content, options);
  const auto make = [&](const std::string& job_options) {
    if (file.is_linked()) return linked_program(fixture, file, job_options);
    auto program = unbuilt_program(fixture, file.program);
    fixture.build(program, std::string(text::trim(options + " " + job_options)));
    return program;
  };
  // A driver's own binary may have variables, which nothing tells of and each launch would change.
  if (file.program.is_binary && !file.program.is_spirv) return make("");
  return fixture.kept_program(options + file.identity(), make);
}

void check_build(Fixture& fixture, const TestProgram& file) {
  if (file.build_must_fail) return check_refusal(fixture, file);
  const auto program = program_of(fixture, file);
  fixture.attach_log(fixture.build_log(program).view());
  fixture.expect_all(
      fixture.query<cl_build_status>(cl::GetProgramBuildInfo, program, fixture.device(),
                                     NAMED(CL_PROGRAM_BUILD_STATUS)),
      CL_BUILD_SUCCESS, "CL_PROGRAM_BUILD_STATUS after a successful build");
}

}  // namespace clprobe::launch
