#include "replay/replays.hpp"

#include "launch/keywords.hpp"
#include "launch/values.hpp"
#include "os/parallel.hpp"
#include "runner/symptom.hpp"
#include "text/format.hpp"

namespace clprobe::replay {
namespace {

using launch::KernelTest;
using launch::TestArgument;

kernel_source::Latitude latitude_of(const Launch& launch) {
  const auto& [is_binary, content, file, line] = launch.program->program;
  if (is_binary) return {.rounds = true, .anything = "clprobe does not have its source"};
  const auto& options = launch.program->options;
  auto latitude = latitude_of(kernel_source::Outline(content, options), launch.test.kernel, options,
                              !launch.test.local.empty());
  for (const auto& argument : launch.test.arguments)
    latitude.is_relaxed |= argument.sampler.filter.value == CL_FILTER_LINEAR;
  return latitude;
}

std::string entry_of(const Fields& facts, const char* list, std::size_t index) {
  const auto* entries = held<Values>(field(facts, list));
  return entries != nullptr && index < entries->size() ? to_text((*entries)[index]) : "";
}

}  // namespace

bool Output::has_broken() const {
  if (!seen.failure) return false;
  const auto step = step_of(seen.failure->call);
  return seen.is(Failure::Kind::wrong_result) ||
         (seen.failure->ends_worker() && !seen.is(Failure::Kind::killed) &&
          (step == "launch" || step == "call" || step == "release"));
}

Replays::Replays(Replayer& runner, Launch replayed)
    : replayer(runner), launch(std::move(replayed)), latitude(latitude_of(launch)) {}

KernelTest Replays::nudged(KernelTest test, double factor) {
  auto program = *test.program;
  program.program.content = kernel_source::nudged(program.program.content, factor);
  test.program = std::make_shared<const launch::TestProgram>(std::move(program));
  for (auto& argument : test.launch.arguments) {
    if (!argument.input || argument.is_local()) continue;
    const auto type = reading_of(argument.index).type;
    if (!type || type->scalar.kind != ElementType::Kind::floating) continue;
    auto& data = *argument.input;
    const auto file = text::format("{}/nudged-{}", test.folder, argument.index);
    os::write_file(file, nudged_values(expanded(data, argument.index), type->scalar, factor));
    data = {.type = data.type, .count = data.count, .fill = launch::Data::Fill::file, .file = file};
  }
  return test;
}

Output Replays::run(std::size_t device, Way way) {
  const bool is_nudged = way == Way::nudged_up || way == Way::nudged_down;
  // A loop that counts in floats may never end once they are nudged.
  if (replayer.is_gpu(device) && (is_nudged || launch.may_hang))
    return {{.obstacle = Obstacle{Obstacle::Kind::risky}}};
  if (way == Way::setting && replayer.setting_of(device).empty())
    return {{.obstacle = Obstacle{Obstacle::Kind::inapplicable}}};
  const os::TemporaryFolder folder;
  KernelTest test{.program = launch.program,
                  .check = device == replayer.inspector() ? KernelTest::Check::capture_unguarded
                                                          : KernelTest::Check::capture,
                  .launch = launch.test,
                  .folder = folder.path()};
  const double step = latitude.is_relaxed ? 0x1p-12 : 0x1p-18;
  if (is_nudged) test = nudged(std::move(test), way == Way::nudged_up ? 1 + step : 1 - step);
  Output output{replayer.run(device, way, test)};
  for (const auto& argument : launch.test.arguments) {
    const auto file = text::format("{}/{}", folder.path(), argument.index);
    if (output.has_ended() && os::exists(file)) {
      output.changed[argument.index] = os::read_file(file, argument.size());
    } else if (is_nudged && argument.has_own_memory()) {
      output.changed[argument.index] =
          expanded(test.launch.arguments[argument.index].data(), argument.index);
    }
  }
  return output;
}

const Output& Replays::on(std::size_t device, Way way) {
  if (!outputs_.contains({device, way})) outputs_[{device, way}] = run(device, way);
  return outputs_[{device, way}];
}

void Replays::prepare(const std::vector<std::pair<std::size_t, Way>>& wanted) {
  auto missing = wanted;
  std::erase_if(missing, [&](const auto& one) { return outputs_.contains(one); });
  std::vector<Output> made(missing.size());
  os::in_parallel(missing.size(), replayer.jobs(),
                  [&](std::size_t i) { made[i] = run(missing[i].first, missing[i].second); });
  for (std::size_t i = 0; i < missing.size(); ++i) outputs_[missing[i]] = std::move(made[i]);
}

const Fields& Replays::signature() {
  if (signature_) return *signature_;
  const KernelTest query{
      launch.program, KernelTest::Check::signature, {.kernel = launch.test.kernel}};
  auto& facts = signature_.emplace();
  for (const auto& [key, output] : outputs_) {
    if (key.second != Way::plain || !output.has_ended()) continue;
    auto seen = replayer.run(key.first, Way::signature, query);
    if (!seen.facts.empty()) facts = std::move(seen.facts);
    if (seen.passed()) break;
  }
  return facts;
}

Reading Replays::reading_of(std::size_t argument) {
  const auto& given = launch.test.arguments.at(argument);
  if (given.kind == TestArgument::Kind::image) {
    const auto* channel = choice_for(launch::channel_types, given.image.channel_type.value);
    if (channel == nullptr || channel->is_packed) return {.latitude = latitude};
    return {given.data().type, text::contains(channel->word, "norm"), latitude};
  }
  auto type = launch::type_named(entry_of(signature(), "types", argument));
  if (type && given.size() % type->size() != 0) type->width = 1;
  if (type && given.size() % type->size() != 0) type.reset();
  return {type, false, latitude};
}

std::string Replays::name_of(std::size_t argument) {
  const auto name = entry_of(signature(), "names", argument);
  return text::format("argument {}{}", argument, name.empty() ? "" : " (" + name + ")");
}

std::string_view Replays::content_of(const Output& output, std::size_t argument) {
  if (const auto own = output.changed.find(argument); own != output.changed.end())
    return own->second;
  if (!inputs_.contains(argument))
    inputs_[argument] = expanded(launch.test.arguments.at(argument).data(), argument);
  return inputs_[argument];
}

Versions Replays::versions_of(std::size_t argument, const Output& ours, const Output& theirs) {
  return {content_of({}, argument), content_of(ours, argument), content_of(theirs, argument)};
}

std::optional<Difference> Replays::difference(const Output& ours, const Output& theirs) {
  for (std::size_t i = 0; i < launch.test.arguments.size(); ++i) {
    if (!ours.changed.contains(i) && !theirs.changed.contains(i)) continue;
    const auto versions = versions_of(i, ours, theirs);
    if (versions.ours == versions.theirs) continue;
    auto mismatches = mismatches_in(versions, reading_of(i));
    if (mismatches.count > 0) return Difference{i, std::move(mismatches)};
  }
  return std::nullopt;
}

}  // namespace clprobe::replay
