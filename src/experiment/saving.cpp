#include "experiment/saving.hpp"

#include <algorithm>
#include <cmath>

#include "launch/loading.hpp"
#include "launch/writer.hpp"
#include "text/format.hpp"

namespace clprobe::experiment {

std::optional<launch::DataType> type_of(const Reading& reading, std::size_t size) {
  if (!reading.parts.empty()) return std::nullopt;
  if (reading.vector) return reading.vector;
  const auto& first = reading.scalars.front().type;
  const bool is_uniform = reading.scalars.size() * first.size == reading.size &&
                          std::all_of(reading.scalars.begin(), reading.scalars.end(),
                                      [&](const auto& one) { return one.type.name == first.name; });
  return is_uniform && size % first.size == 0 ? std::optional(launch::DataType{first})
                                              : std::nullopt;
}

launch::Tolerance tolerance_for(const Output::Memory& memory, const Reading& reading) {
  const auto& type = reading.scalars.front().type;
  if (type.kind != ElementType::Kind::floating) return {reading.is_quantised ? 1U : 0U};
  const auto tolerance = reading.tolerance_for(type);
  const int digits = type.size == sizeof(cl_half) ? 11 : type.size == sizeof(cl_float) ? 24 : 53;
  return {static_cast<std::uint64_t>(std::ldexp(tolerance, digits - 1)),
          tolerance * usual_size(memory, reading)};
}

Observation run_as_saved(Replayer& replayer, const std::map<std::string, std::string>& files,
                         const Build& build) {
  const os::TemporaryFolder folder;
  for (const auto& [name, content] : files) os::write_file(folder.path() + "/" + name, content);
  auto loaded = launch::load_files({{folder.path()}});
  if (loaded.files.empty()) throw launch::Malformed(text::join(loaded.problems, "; "));
  const auto file = std::make_shared<const launch::LoadedFile>(std::move(loaded.files.front()));
  if (file->tests.empty()) return replayer.run(build, {file, launch::KernelTest::Check::build});
  return replayer.run(build, {file, launch::KernelTest::Check::launch, file->tests.front()});
}

SavedTest::SavedTest(Judged& judged)
    : program_(judged.trials().program.text({}, false).program), test_(judged.trials().launch) {
  auto& trials = judged.trials();
  const auto home = trials.program.home();
  if (trials.recorded() != nullptr) test_.recorded_on = trials.replayer.devices()[home].name;
  for (auto& argument : test_.arguments) {
    if (!argument.input || argument.is_local()) continue;
    const auto size = argument.size();
    const auto type = type_of(trials.reading_of(argument.index), size);
    for (auto* data : {&argument.input, &argument.recorded}) {
      if (!type || !*data) continue;
      (*data)->type = *type;
      (*data)->count = size / type->size();
    }
  }
  const auto& investigated = judged.investigated();
  const auto& dissent = judged.evidence().dissent;
  const auto kind = judged.ruling().kind;
  const bool is_wrong =
      kind == Ruling::Kind::driver_is_wrong && dissent && dissent->makers_against > 0;
  const bool is_right = (kind == Ruling::Kind::passed || kind == Ruling::Kind::other_is_wrong) &&
                        judged.evidence().makers_agreeing > 1;
  if (!is_wrong && !is_right) return;
  expect(trials, investigated, is_wrong ? *investigated.rival : trials.plain());
  const auto here = run_as_saved(trials.replayer, files("test"), {home});
  if ((is_wrong ? here.failure.has_value() : here.passed()) &&
      (kind == Ruling::Kind::other_is_wrong ||
       run_as_saved(trials.replayer, files("test"), investigated.second_opinion.value()).passed()))
    return;
  for (auto& argument : test_.arguments) argument.expected.reset();
}

void SavedTest::expect(Trials& trials, const Investigated& investigated, const Output& right) {
  const auto& own = trials.plain();
  for (const auto& [index, memory] : right.memories) {
    const auto& reading = trials.reading_of(index);
    auto& argument = test_.arguments[index];
    // A faulty driver may have stored where the right one stores nothing.
    const bool is_stored = memory.after != memory.before ||
                           (own.has_ended() && own.memories.at(index).after != memory.before);
    if (!is_stored || investigated.open_arguments.contains(index) ||
        !type_of(reading, argument.size()))
      continue;
    auto& expected = argument.expected.emplace(argument.input.value());
    expected.file = text::format("{}/{}", folder_.path(), index);
    expected.file_offset = 0;
    expected.tolerance = tolerance_for(memory, reading);
    os::write_file(expected.file, *memory.after);
  }
}

std::map<std::string, std::string> SavedTest::files(const std::string& stem) const {
  return files_for(stem, *program_, test_);
}

}  // namespace clprobe::experiment
