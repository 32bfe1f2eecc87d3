#include "watch/replays.hpp"

#include <algorithm>
#include <cstring>

#include "experiment/trials.hpp"
#include "text/format.hpp"

namespace clprobe::watch {
namespace {

using recording::Argument;
using recording::Span;

std::vector<Span> allocations_of(const RecordedLaunches::Entry& entry) {
  std::vector<Span> all(entry.launch.allocations);
  const auto size = all.size() * sizeof(Span);
  os::read_file(entry.file, size, entry.launch.file_size - size)
      .copy(reinterpret_cast<char*>(all.data()), size);
  return all;
}

bool holds_pointer(std::string_view bytes, std::size_t step, const std::vector<Span>& allocations) {
  for (std::size_t at = 0; at + sizeof(std::uintptr_t) <= bytes.size(); at += step) {
    std::uintptr_t word = 0;
    std::memcpy(&word, &bytes[at], sizeof word);
    if (word < allocations.front().start || word > allocations.back().end) continue;
    const auto found = std::partition_point(allocations.begin(), allocations.end(),
                                            [&](const Span& one) { return one.end < word; });
    if (found != allocations.end() && found->start <= word) return true;
  }
  return false;
}

}  // namespace

void Replays::check(const Entry& entry, std::size_t device) {
  const auto arguments = entry.arguments();
  if (arguments.empty()) return;
  auto allocations = allocations_of(entry);
  // A new allocation often holds old pointers, which mean nothing to most kernels.
  if (!allocations.empty()) {
    const auto& program = program_for(entry, device);
    if (!program.is_native() && !program.traits_of(entry.launch.kernel.view()).keeps_pointers)
      allocations.clear();
  }
  const bool has_outputs = entry.launch.has_ended != 0 && !entry.launch.has_mixed_outputs;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto& argument = arguments[i];
    const bool is_value = argument.kind == Argument::Kind::value;
    const bool may_hold_pointers =
        !allocations.empty() && (is_value || argument.kind == Argument::Kind::buffer);
    if (!may_hold_pointers && !argument.has_other_view) continue;
    const auto before = os::read_file(entry.file, argument.size, argument.before);
    const auto after = has_outputs && argument.after > argument.before
                           ? os::read_file(entry.file, argument.size, argument.after)
                           : before;
    // A replay gives each its own copy.
    if (argument.has_other_view && (!has_outputs || after != before)) {
      throw launch::Malformed(text::format(
          "it may write to argument {}, whose memory it also gets as an image, or through "
          "another buffer with CL_MEM_USE_HOST_PTR",
          i));
    }
    const auto step = is_value ? sizeof(std::uint32_t) : sizeof(std::uintptr_t);
    if (may_hold_pointers &&
        (holds_pointer(before, step, allocations) || holds_pointer(after, step, allocations)))
      throw launch::Malformed(text::format("argument {} holds pointers into shared memory", i));
  }
}

experiment::Program& Replays::program_for(const Entry& entry, std::size_t device) {
  const auto source = recorded_.program_of(entry);
  return programs_.try_emplace({device, source.get()}, source, replayer_, device).first->second;
}

std::string Replays::file_of(const recording::Feeder& feeder) const {
  return text::format("{}/{}.{}", folder_.path(), feeder.position, feeder.argument);
}

launch::Launch Replays::launch_for(const Entry& entry, std::size_t device, bool may_hang) {
  auto launch = RecordedLaunches::launch_of(entry);
  const auto arguments = entry.arguments();
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto& feeder = arguments[i].feeder;
    if (!feeder) continue;
    if (has_fed_.emplace(feeder->position, false).second)
      replay_feeder(feeder->position, device, may_hang);
    if (!has_fed_[feeder->position])
      throw launch::Malformed(why_unrecorded({.gap = recording::Gap::unknown_input}));
    auto& input = launch.arguments[i].input.value();
    input.file = file_of(*feeder);
    input.file_offset = 0;
  }
  return launch;
}

void Replays::replay_feeder(std::uint64_t position, std::size_t device, bool may_hang) {
  const auto* entry = recorded_.at(position);
  if (entry == nullptr || !entry->has_snapshot()) return;
  try {
    check(*entry, device);
    experiment::Trials trials(replayer_, program_for(*entry, device),
                              launch_for(*entry, device, may_hang), may_hang);
    if (trials.traits.has_program_variable || !trials.plain().is_sound()) return;
    for (const auto& [argument, memory] : trials.plain().memories)
      os::write_file(file_of({position, argument}), *memory.after);
    has_fed_[position] = true;
  } catch (const launch::Malformed&) {
    return;
  }
}

}  // namespace clprobe::watch
