#include "target/target.hpp"

#include <algorithm>

#include "kernel_source/branches.hpp"
#include "launch/building.hpp"
#include "model/input_error.hpp"
#include "model/other_gpus.hpp"
#include "target/fit.hpp"
#include "target/toolkit.hpp"
#include "text/build_options.hpp"
#include "text/diagnostics.hpp"
#include "text/format.hpp"

namespace clprobe::target {
namespace {

// The compilers leave this error to the driver's linker. Names that the source lacks, and reserved
// ones, are those that the driver supplies.
void refuse_undefined(Build& build, const std::vector<launch::Unit>& units) {
  for (const auto& symbol : build.undefined) {
    const auto name = text::without_overloads(symbol);
    for (const auto& unit : units) {
      if (unit.program.is_binary || name.starts_with("__")) continue;
      const auto tokens = kernel_source::tokens_of(unit.program.content);
      const auto first = std::find(tokens.begin(), tokens.end(), std::string_view(name));
      if (first == tokens.end()) continue;
      build.end = Build::End::refused;
      build.log = text::format("{}:{}: error: '{}' is used, and has no definition to link to\n{}",
                               first->file, first->line, name, build.log);
      break;
    }
  }
}

std::string line_on(const KernelResources& kernel) {
  text::Strings sizes;
  for (const auto size : kernel.required_group) sizes.push_back(std::to_string(size));
  return text::format(
      "{}: group limit {}{}, local {} B, private {} B, spills {}, sub-groups of {}", kernel.name,
      kernel.group_limit ? std::to_string(*kernel.group_limit) : "unknown",
      sizes.empty() ? "" : " (requires " + text::join(sizes, "x") + ")", kernel.local_bytes,
      kernel.private_bytes, kernel.spills, kernel.sub_group_size);
}

std::string advice_on(const Build& build, const std::string& error) {
  if (build.end == Build::End::timed_out)
    return "If the file is only slow to build, raise --timeout.";
  if (build.end == Build::End::crashed)
    return "Try a later compiler, or -cl-opt-disable. A crash is never the file's fault alone.";
  return text::contains(error, "cl_khr_fp64")
             ? "This GPU has no double. Use float, or put the code under #ifdef cl_khr_fp64."
             : "Read the log.";
}

Result failed_build(const Build& build) {
  const auto error = failure_of(build);
  const bool is_refusal = build.end == Build::End::refused;
  const auto position = is_refusal ? text::position_in(error) : "";
  return {.outcome = is_refusal                         ? Outcome::odd
                     : build.end == Build::End::crashed ? Outcome::crashed
                                                        : Outcome::timeout,
          .severity = Severity::hazard,
          .impact = Impact::everyday,
          .blame = build.end == Build::End::crashed ? Blame::driver : Blame::unknown,
          .summary = is_refusal ? text::format("{}{}the build failed: {}", position,
                                               position.empty() ? "" : ": ", text::signature(error))
                                : error,
          .advice = advice_on(build, error),
          .step = "build",
          .cause = text::signature(error)};
}

Result result_of_build(const launch::TestProgram& file, const Build& build) {
  if (build.end == Build::End::not_run)
    return {.outcome = Outcome::blocked, .reason = build.detail, .prevented_by = "error"};
  if (file.build_must_fail && build.end == Build::End::refused) return {};
  if (build.end != Build::End::built) return failed_build(build);
  if (file.build_must_fail) {
    return {.outcome = Outcome::odd,
            .severity = Severity::hazard,
            .impact = Impact::everyday,
            .summary = "it builds, in spite of expect_build_fail",
            .advice = "Do not rely on this compiler to catch the mistake."};
  }
  text::Strings lines;
  for (const auto& kernel : build.kernels) lines.push_back(line_on(kernel));
  std::sort(lines.begin(), lines.end());
  return {.reason = only_built, .observed = text::join(lines, "\n"), .is_only_built = true};
}

Result result_of_limits(const launch::TestFile& file, const Claims& claims, const Build& build) {
  if (const auto broken = broken_limits(file, claims, build.kernels); !broken.empty())
    return misfit(broken);
  if (build.kernels.empty())
    return {.outcome = Outcome::skipped, .reason = "the compiler describes no kernel"};
  text::Strings spilling;
  for (const auto& kernel : build.kernels) {
    if (kernel.spills > 0) spilling.push_back(text::format("{} in {}", kernel.spills, kernel.name));
  }
  if (spilling.empty()) return {};
  return {.outcome = Outcome::odd,
          .severity = Severity::note,
          .impact = Impact::rare,
          .summary = "registers spill to memory: " + text::join(spilling, ", "),
          .advice = "If the kernel is slow on this GPU, keep fewer values alive at once.",
          .cause = "registers spill to memory",
          .runs = 0,
          .failures = 0};
}

}  // namespace

Target::Target(const std::string& typed, std::chrono::milliseconds timeout,
               const std::vector<launch::LoadedFile>& files)
    : name_(text::lower(typed)) {
  const auto pieces = text::split(name_, ':');
  if (pieces.size() != 2 || !text::has({"amd", "intel"}, pieces[0]) || pieces[1].empty() ||
      pieces[1].find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") != std::string::npos)
    throw InputError("a target is amd:ARCH or intel:DEVICE, as in amd:gfx1030 or intel:dg2");
  CompilerChoice choice{std::string(pieces[1]), timeout};
  for (const auto& file : files) {
    const auto& required = file.required.device_extensions;
    choice.extensions.insert(choice.extensions.end(), required.begin(), required.end());
  }
  compiler_ = pieces[0] == "amd" ? amd_compiler(choice) : intel_compiler(choice);
}

DeviceReport Target::device() const {
  return {.name = name_,
          .type = "gpu",
          .platform = compiler_->platform,
          .driver_version = compiler_->version,
          .opencl_version = version_text(Claims(compiler_->claims).api_version()),
          .info = compiler_->claims,
          .verdict = Fitness::unknown,
          .scope = target_scope};
}

text::Strings Target::options_left_out(const launch::TestProgram& file) const {
  text::Strings names;
  for (const auto& unit : file.units()) {
    for (const auto& option : text::options_in(unit.options)) {
      if (!compiler_->takes(option)) names.push_back(option.substr(0, option.find_first_of(" =")));
    }
  }
  return names;
}

std::vector<launch::Unit> Target::units_of(const launch::TestProgram& file) const {
  auto units = file.units();
  for (auto& [program, options] : units) {
    const launch::TestProgram alone{
        file.has_header, file.required, {.is_binary = program.is_binary}, options};
    auto all = text::options_in(launch::options_for(alone, Claims(compiler_->claims)));
    std::erase_if(all, [&](const std::string& option) { return !compiler_->takes(option); });
    options = text::join(all, " ");
    if (!program.is_binary) program.content = kernel_source::with_own_conditions(program.content);
  }
  return units;
}

Build Target::build(const launch::TestProgram& file) const {
  const auto units = units_of(file);
  auto build = compiler_->build(units);
  // A compiler that refuses everything with these options has said nothing of the file.
  for (const auto& unit : units) {
    if (build.end != Build::End::refused || unit.options.empty()) continue;
    const auto control = compiler_->build({{{.content = empty_kernel}, unit.options}});
    if (control.end != Build::End::refused) continue;
    build = {.end = Build::End::not_run,
             .detail = "with these options the compiler refuses even an empty kernel: " +
                       text::signature(failure_of(control))};
  }
  refuse_undefined(build, units);
  return build;
}

std::vector<Result> Target::results_for(const launch::LoadedFile& file) const {
  const Claims claims(compiler_->claims);
  auto unmeant = why_not_meant(file, claims);
  if (file.program.is_spirv && claims.find("CL_DEVICE_IL_VERSION") == nullptr)
    unmeant = "the device takes no SPIR-V";
  if (file.build_must_fail && !options_left_out(file).empty())
    unmeant = "it is to be refused with options that the compiler is not given";
  Result built{.outcome = Outcome::skipped, .reason = unmeant};
  auto limits = built;
  if (unmeant.empty()) {
    const auto start = std::chrono::steady_clock::now();
    auto made = build(file);
    const auto whole_log = made.log;
    for (auto* words : {&made.log, &made.detail})
      *words = launch::without_traces_of_options(file, *words);
    built = result_of_build(file, made);
    built.log = text::as_log(made.log);
    if (whole_log != made.log) built.whole_log = text::as_log(whole_log);
    built.milliseconds = (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1);
    if (made.end <= Build::End::refused) built.driver_milliseconds = built.milliseconds;
    limits = built.outcome == Outcome::ok ? result_of_limits(file, claims, made)
                                          : Result{.outcome = Outcome::blocked,
                                                   .reason = file.id + " did not build",
                                                   .blocked_by = file.id};
  }
  built.id = file.id;
  built.is_build_of_file = true;
  limits.id = file.id + ".limits";
  built.file = limits.file = file.path;
  if (built.failed())
    built.purpose = file.file_name + (file.build_must_fail ? " is refused" : " builds");
  if (limits.failed()) limits.purpose = "the kernels of " + file.file_name + " fit the device";
  return {std::move(built), std::move(limits)};
}

}  // namespace clprobe::target
