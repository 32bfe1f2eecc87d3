#include "watch/profiles.hpp"

#include <algorithm>
#include <set>

#include "experiment/judge.hpp"
#include "kernel_source/features.hpp"
#include "kernel_source/outline.hpp"
#include "launch/words.hpp"
#include "probe/launch.hpp"
#include "text/build_options.hpp"
#include "text/format.hpp"

namespace clprobe::watch {
namespace {

class KernelProfile {
 public:
  // The hash leaves out comments, layout and the paths of headers, which differ between machines.
  void add(const launch::TestProgram& program, const kernel_source::Outline& outline,
           std::string_view kernel) {
    if (program.program.is_binary) return;
    kernel_source::Tokens tokens;
    for (const auto* definition : outline.used_by(kernel))
      tokens.insert(tokens.end(), definition->tokens.begin(), definition->tokens.end());
    for (const auto& feature : kernel_source::features_in(tokens)) needs_[feature] = true;
    std::string code;
    for (const auto& token : tokens) code.append(token.text) += ' ';
    sources_.insert(text::stable_hash(code));
    std::string macros;
    for (const auto& option : text::options_in(program.all_options())) {
      if (option.starts_with("-cl-")) options_.insert(text::words(option).front());
      if (option.starts_with("-D")) macros += text::replace_all(option, " ", "");
    }
    // One byte shows nearly any difference, and gives no value away.
    if (!macros.empty()) options_.insert("-D #" + text::stable_hash(macros).substr(14));
  }

  void add(const launch::Launch& launch) {
    sizes_.insert(experiment::sizes_of(launch));
    need("CL_DEVICE_MAX_WORK_GROUP_SIZE", launch.local.empty() ? 0 : Extent(launch.local).items());
    std::uint64_t local = 0;
    for (const auto& argument : launch.arguments) {
      if (argument.kind == launch::TestArgument::Kind::buffer && argument.is_local())
        local += argument.size();
      if (argument.has_own_memory()) need("CL_DEVICE_MAX_MEM_ALLOC_SIZE", argument.size());
    }
    need("CL_DEVICE_LOCAL_MEM_SIZE", local);
    need("CL_DEVICE_GLOBAL_MEM_SIZE", launch.global_bytes());
  }

  Fields fields() const {
    return {{"sources", sources_}, {"options", options_}, {"sizes", sizes_}, {"needs", needs_}};
  }

 private:
  void need(const std::string& limit, std::uint64_t amount) {
    if (amount > 0) needs_[limit] = std::max(needs_[limit], Value(amount));
  }

  std::set<std::string> sources_;
  std::set<std::string> options_;
  std::set<std::string> sizes_;
  Fields needs_;
};

Fields fields_of(const recording::Profile::Activity& activity) {
  Fields fields{{"count", activity.count.load()}};
  if (activity.estimated > 0) fields["estimated"] = activity.estimated.load();
  // Some drivers give no times.
  if (activity.nanoseconds > 0) fields["microseconds"] = activity.nanoseconds / 1000;
  return fields;
}

}  // namespace

Fields profile_of_kernel(RecordedLaunches& recorded, const RecordedLaunches::Entry& entry) {
  KernelProfile profile;
  std::uint64_t nanoseconds = 0;
  std::set<std::uint64_t> programs;
  for (const auto& one : recorded.all_like(entry)) {
    nanoseconds += one.launch.nanoseconds;
    profile.add(RecordedLaunches::launch_of(one));
    if (!programs.insert(one.launch.program).second) continue;
    try {
      profile.add(*recorded.program_of(one), recorded.outline_of(one), one.launch.kernel.view());
    } catch (const launch::Malformed&) {
      // The kernel's result says why.
    }
  }
  auto fields = profile.fields();
  if (nanoseconds > 0) fields["microseconds"] = nanoseconds / 1000;
  return fields;
}

Fields profile_of_run(const recording::Profile& profile, std::uint64_t milliseconds) {
  auto builds = fields_of(profile.builds);
  builds["most_of_one"] = profile.most_builds_of_one.load();
  return {{"microseconds", milliseconds * 1000},
          {"builds", builds},
          {"rebuilds", fields_of(profile.rebuilds)},
          {"transfers", fields_of(profile.transfers)},
          {"kernels", fields_of(profile.kernels)}};
}

std::optional<Result> note_on_time(const Fields& profile) {
  const auto seconds_in = [&](const char* activity) {
    return profile.at(activity).value("microseconds", 0.0) / 1e6;
  };
  const auto whole = profile.at("microseconds").get<double>() / 1e6;
  const auto note = [&](const char* activity, const std::string& what, const char* advice) {
    const auto words = text::format("{}, which takes {:.1f} of the run's {:.1f} s", what,
                                    seconds_in(activity), whole);
    return Result{.id = time_spent_id,
                  .outcome = Outcome::odd,
                  .observed = words,
                  .impact = Impact::rare,
                  .blame = Blame::unknown,
                  .summary = words,
                  .expected = "most of the time in kernels",
                  .advice = advice,
                  .advice_tested = false};
  };
  // The first build of any short run dominates it, and there is nothing to learn from that.
  constexpr std::uint64_t many_times = 4;
  constexpr double long_builds = 10;
  const auto times = profile.at("builds").at("most_of_one").get<std::uint64_t>();
  if (times >= many_times &&
      (seconds_in("rebuilds") > whole / 4 || seconds_in("builds") > whole / 2)) {
    return note("builds", text::format("the same program is built {} times", times),
                "Keep the program and its kernels, and use them again.");
  }
  if (seconds_in("builds") > std::max(whole / 2, long_builds)) {
    return note("builds", "most of the time goes into building programs",
                "If the driver does not cache them, keep their binaries.");
  }
  if (seconds_in("transfers") > std::max({whole / 2, 2 * seconds_in("kernels"), 0.25})) {
    return note("transfers", "most of the time goes into moving data to and from the device",
                "Leave data on the device between launches.");
  }
  return std::nullopt;
}

}  // namespace clprobe::watch
