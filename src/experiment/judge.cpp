#include "experiment/judge.hpp"

#include "experiment/wording.hpp"
#include "probe/launch.hpp"
#include "text/format.hpp"

namespace clprobe::experiment {
namespace {

Investigated investigated_if_possible(Trials& trials, bool has_ended) {
  if (!trials.traits.has_program_variable) return investigate(trials, has_ended);
  const Obstacle obstacle{Obstacle::Kind::inapplicable,
                          "it uses a variable of the program, which is not recorded"};
  return {{.replay = Evidence::Replay::impossible, .seen = {.obstacle = obstacle}}};
}

// Another machine's output says nothing about this device.
Ruling ruling_on_home(const Evidence& evidence, const launch::Launch& launch, Evidence& own) {
  own = evidence;
  if (!launch.recorded_on.empty() && own.deviation &&
      own.deviation->source == Deviation::Source::recording)
    own.deviation.reset();
  return ruling(own);
}

}  // namespace

Judged::Judged(Replayer& replayer, Program& program, launch::Launch launch,
               Circumstances circumstances)
    : trials_(replayer, program, std::move(launch), circumstances.may_hang),
      investigated_(investigated_if_possible(trials_, circumstances.has_ended)),
      ruling_(ruling_on_home(investigated_.evidence, trials_.launch, at_home_)) {}

Result Judged::result() const {
  auto result = result_for(ruling_, at_home_);
  if (ruling_.sign == nullptr) return result;
  for (const auto& [file, line] : ruling_.sign->places) {
    if (const auto text = trials_.program.line_at(file, line); !text.empty())
      result.quoted_source += text::format("{:>4} | {}\n", line, text);
  }
  return result;
}

Result Judged::result_of_recording() const {
  const auto& evidence = investigated_.evidence;
  return result_for_recording(ruling_on_recording(evidence), evidence, trials_.launch.recorded_on,
                              trials_.replayer.devices()[trials_.program.home()].name);
}

std::string sizes_of(const launch::Launch& launch) {
  return Range{launch.global, launch.local}.text();
}

}  // namespace clprobe::experiment
