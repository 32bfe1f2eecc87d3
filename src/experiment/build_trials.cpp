#include "experiment/build_trials.hpp"

#include <algorithm>

#include "experiment/build_errors.hpp"
#include "experiment/build_wording.hpp"
#include "launch/building.hpp"
#include "os/parallel.hpp"
#include "text/build_options.hpp"
#include "text/diagnostics.hpp"

namespace clprobe::experiment {
namespace {

using Opinion = BuildEvidence::Opinion;
using RefusedOption = BuildEvidence::RefusedOption;

constexpr std::string_view standard_option = "-cl-std=CL";
constexpr const char* empty_kernel = "__kernel void clprobe_nothing(void) {}\n";

std::string without_option(const std::string& options, std::string_view glob) {
  auto all = text::options_in(options);
  const auto count =
      std::erase_if(all, [&](const std::string& one) { return text::glob_matches(glob, one); });
  return count > 0 ? text::join(all, " ") : options;
}

std::string in_version(const std::string& options, Version version) {
  return without_option(options, "-cl-std=*") + " " + std::string(standard_option) +
         version_text(version);
}

Version version_chosen_by(const std::string& options, const Claims& claims) {
  if (const auto at = options.rfind(standard_option); at != std::string::npos)
    return parse_version(options.substr(at));
  return std::min(claims.c_versions().back(), version(1, 2));
}

RefusedOption::Kind kind_of_option(const std::string& option, const Claims& claims) {
  using enum RefusedOption::Kind;
  if (option.starts_with("-D") || option.starts_with("-I")) return free_text;
  if (option.starts_with(standard_option)) {
    const auto wanted = parse_version(option);
    const bool is_well_formed = option == std::string(standard_option) + version_text(wanted);
    return is_well_formed && offers(claims, wanted) ? standard : unclaimed;
  }
  const auto claimed_if = [](bool is_claimed) { return is_claimed ? standard : unclaimed; };
  if (option == "-cl-fp32-correctly-rounded-divide-sqrt") {
    return claimed_if(
        claims.lists("CL_DEVICE_SINGLE_FP_CONFIG", "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"));
  }
  if (option == "-cl-kernel-arg-info") return claimed_if(claims.api_version() >= version(1, 2));
  if (option == "-g" || option == "-cl-uniform-work-group-size")
    return claimed_if(claims.api_version() >= version(2, 0));
  return text::has({"-w", "-Werror", "-cl-opt-disable", "-cl-mad-enable", "-cl-no-signed-zeros",
                    "-cl-finite-math-only", "-cl-fast-relaxed-math", "-cl-denorms-are-zero",
                    "-cl-unsafe-math-optimizations", "-cl-single-precision-constant"},
                   option)
             ? standard
             : foreign;
}

class BuildTrials {
 public:
  BuildTrials(Replayer& replayer, const launch::TestProgram& program, std::size_t home)
      : replayer_(replayer),
        home_(home),
        claims_(claims_of(home)),
        source_(program.program.content),
        options_(launch::options_for(program, claims_)) {}

  BuildEvidence evidence;
  std::string quoted_source;

  void run() {
    evidence.version = version_chosen_by(options_, claims_);
    const auto& seen = evidence.replay = build(home_, source_, options_);
    if (!seen.failure) return;
    if (!build(home_, empty_kernel, options_).passed()) return find_option();
    if (seen.failure->ends_worker()) {
      evidence.builds_unoptimised = !seen.is(Failure::Kind::hang) && builds_with("-cl-opt-disable");
      return;
    }
    const auto lenient = without_option(options_, "-Werror");
    evidence.builds_without_werror = lenient != options_ && build(home_, source_, lenient).passed();
    Program program(std::make_shared<const launch::TestProgram>(plain(source_, options_)),
                    replayer_, home_);
    const BuildError error(seen);
    quoted_source = quoted_line(error, program);
    read_error(error, program, claims_, evidence);
    if (evidence.builds_without_werror) return;
    os::in_parallel(2, 2, [&](std::size_t side) {
      side == 0 ? try_other_builds() : ask_other_drivers(error, program);
    });
    weigh_missing_feature(error, source_, claims_, evidence);
  }

 private:
  Claims claims_of(std::size_t device) const {
    return Claims(replayer_.devices()[device].target.open.device.info);
  }

  static launch::TestProgram plain(std::string source, std::string options) {
    return {.program = {.content = std::move(source)}, .options = std::move(options)};
  }

  Observation build(std::size_t device, const std::string& source, const std::string& options) {
    return replayer_.run({device},
                         {std::make_shared<const launch::TestProgram>(plain(source, options)),
                          launch::KernelTest::Check::build});
  }

  bool builds_with(const std::string& option) {
    return build(home_, source_, options_ + " " + option).passed();
  }

  void find_option() {
    evidence.builds_nothing = build(home_, empty_kernel, "").failure.has_value();
    if (evidence.builds_nothing) return;
    evidence.option = {RefusedOption::Kind::free_text};
    for (const auto& option : text::options_in(options_)) {
      if (!build(home_, empty_kernel, option).failure) continue;
      evidence.option = {kind_of_option(option, claims_), option};
      return;
    }
  }

  void try_other_builds() {
    evidence.builds_unoptimised = builds_with("-cl-opt-disable");
    for (const auto other : selectable_versions(claims_)) {
      if (other == evidence.version) continue;
      evidence.other_versions.emplace_back(
          other, build(home_, source_, in_version(options_, other)).passed());
    }
  }

  void ask_other_drivers(const BuildError& error, Program& program) {
    const auto& devices = replayer_.devices();
    for (std::size_t i = 0; i < devices.size(); ++i) {
      if (i == home_) continue;
      auto opinion = opinion_of(i, error, program.text({}, false).program->program.content);
      opinion.driver = devices[i].name;
      opinion.maker = devices[i].maker;
      opinion.is_of_other_maker = devices[i].maker != devices[home_].maker;
      evidence.opinions.push_back(std::move(opinion));
    }
  }

  Opinion opinion_of(std::size_t device, const BuildError& own, const std::string& text) {
    const auto claims = claims_of(device);
    if (!offers(claims, evidence.version)) return {};
    // Warnings count, and this maker's own options mean nothing there.
    auto options = text::options_in(options_);
    std::erase_if(options, [&](const std::string& one) {
      return one == "-w" || one == "-Werror" ||
             kind_of_option(one, claims) == RefusedOption::Kind::foreign;
    });
    const auto common = text::join(options, " ");
    const auto seen = build(device, text, in_version(common, evidence.version));
    if (!objects_alike(seen, own)) return {.answer = answer_if(seen.passed())};
    if (!BuildError(seen).feature_unclaimed_by(claims).empty()) return {};
    Opinion opinion{.answer = Opinion::Answer::objects};
    if (seen.passed()) return opinion;
    for (const auto later : selectable_versions(claims)) {
      if (later <= evidence.version || opinion.later_version) continue;
      const auto again = build(device, text, in_version(common, later));
      if (again.passed() && !objects_alike(again, own)) opinion.later_version = later;
    }
    opinion.builds_own_branches = text != source_ && build(device, source_, common).passed();
    return opinion;
  }

  static Opinion::Answer answer_if(bool builds) {
    return builds ? Opinion::Answer::accepts : Opinion::Answer::none;
  }

  // One compiler's error is an earlier one's warning.
  bool objects_alike(const Observation& seen, const BuildError& own) const {
    if (own.position.second == 0) return false;
    const auto all = text::diagnostics_in(seen.log);
    return std::any_of(all.begin(), all.end(), [&](const text::Diagnostic& one) {
      return BuildError::place_in(one.words) == own.position;
    });
  }

  Replayer& replayer_;
  std::size_t home_;
  Claims claims_;
  const std::string& source_;
  std::string options_;
};

}  // namespace

JudgedBuild judge_build(Replayer& replayer, const launch::TestProgram& program, std::size_t home) {
  BuildTrials trials(replayer, program, home);
  trials.run();
  auto result = result_for_build(ruling_on_build(trials.evidence), trials.evidence);
  result.quoted_source = trials.quoted_source;
  return {std::move(result), trials.evidence.replay.failure.has_value()};
}

}  // namespace clprobe::experiment
