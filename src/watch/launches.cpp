#include "watch/launches.hpp"

#include <algorithm>
#include <set>

#include "launch/keywords.hpp"
#include "os/inspection.hpp"
#include "text/format.hpp"
#include "watch/saved_programs.hpp"
#include "watch/struct_files.hpp"

namespace clprobe::watch {
namespace {

using launch::Data;
using launch::TestArgument;
using recording::Argument;
using recording::Gap;
using recording::Reason;

// Wide words give the guard behind a buffer more room.
launch::DataType words_for(std::size_t size) {
  return {number_type(ElementType::Kind::unsigned_integer, size % 8 == 0   ? 8
                                                           : size % 4 == 0 ? 4
                                                                           : 1)};
}

launch::DataType pixel_of(const Argument& image) {
  const auto size = image.size / (image.region[0] * image.region[1] * image.region[2]);
  const auto* channel = choice_for(launch::channel_types, image.modes[2]);
  if (channel == nullptr || size % channel->size != 0 || size / channel->size == 3)
    return words_for(size);
  const auto kind = channel->word.ends_with("float") ? ElementType::Kind::floating
                    : channel->word.starts_with('s') ? ElementType::Kind::signed_integer
                                                     : ElementType::Kind::unsigned_integer;
  return {number_type(kind, channel->size), size / channel->size};
}

TestArgument as_test_argument(std::size_t index, const Argument& recorded,
                              const RecordedLaunches::Entry& entry) {
  using enum Argument::Kind;
  const auto mode = [&](std::size_t i) {
    return Named{recorded.modes.at(i), "the recorded value"};
  };
  if (recorded.kind == alias)
    return {.index = index,
            .kind = TestArgument::Kind::alias,
            .same_as = recorded.earlier,
            .offset = recorded.offset,
            .reach = recorded.reach};
  if (recorded.kind == sampler) {
    return {.index = index,
            .kind = TestArgument::Kind::sampler,
            .sampler = {recorded.modes[0] != 0, mode(1), mode(2)}};
  }
  const auto type = recorded.kind == image ? pixel_of(recorded) : words_for(recorded.size);
  TestArgument argument{
      index, TestArgument::Kind::buffer,
      Data{.type = type,
           .count = recorded.size / type.size(),
           .fill = recorded.kind == no_value ? Data::Fill::null : Data::Fill::file,
           .file = entry.file,
           .file_offset = recorded.before}};
  argument.offset = recorded.offset;
  argument.reach = recorded.reach;
  if (recorded.kind == value) argument.kind = TestArgument::Kind::value;
  if (recorded.kind == image) {
    argument.kind = TestArgument::Kind::image;
    argument.image = {mode(0), recorded.region, mode(1), mode(2)};
  }
  if ((recorded.flags & CL_MEM_READ_ONLY) != 0) argument.access = TestArgument::Access::read_only;
  if ((recorded.flags & CL_MEM_WRITE_ONLY) != 0) argument.access = TestArgument::Access::write_only;
  for (const auto [start, end] : recorded.unwritten) {
    if (start < end) argument.unwritten.push_back({start, end});
  }
  if (entry.launch.has_ended != 0 && !entry.launch.has_mixed_outputs &&
      recorded.after > recorded.before) {
    argument.recorded = argument.input;
    argument.recorded->file_offset = recorded.after;
  }
  return argument;
}

using Entries = std::vector<RecordedLaunches::Entry>;

bool is_earlier(const RecordedLaunches::Entry& a, const RecordedLaunches::Entry& b) {
  return a.launch.position < b.launch.position;
}

Entries all_entries(const std::string& folder, const recording::Board& board) {
  Entries all;
  for (auto& file : os::list_folder(folder)) {
    if (file.ends_with(recording::launch_suffix))
      all.push_back({read_struct<recording::Launch>(file), std::move(file)});
  }
  for (const auto& spare : board.spares) all.push_back({spare});
  std::erase_if(all, [](const auto& entry) { return entry.launch.kernel.view().empty(); });
  for (auto& [launch, file] : all) {
    if (launch.lacks_outputs && !late_error_of(launch)) launch.gap = Gap::unreadable;
  }
  std::sort(all.begin(), all.end(), is_earlier);
  return all;
}

std::string kernel_and_device(const recording::Launch& launch) {
  const auto [driver, platform, device] = launch.place;
  return text::format("{} {} {} {}", launch.kernel.view(), driver, platform, device);
}

// Of one kernel on one device. Each process has recorded its own first few, and each larger one.
Entries firsts_worth_judging(const Entries& all) {
  Entries kept;
  std::map<std::uint64_t, std::size_t> ended;  // by program
  Entries rest;
  for (const auto& entry : all) {
    if (entry.launch.reason != Reason::first) continue;
    const bool is_wanted =
        entry.has_snapshot() && (entry.launch.has_ended == 0 ||
                                 ++ended[entry.launch.program] <= recording::launches_of_a_kernel);
    (is_wanted ? kept : rest).push_back(entry);
  }
  // With the largest first, one of the rest stands for those that follow.
  std::stable_sort(rest.begin(), rest.end(), [](const auto& a, const auto& b) {
    const auto rank = [](const recording::Launch& one) {
      return std::tuple(one.has_begun, one.size.memory, one.size.work_items);
    };
    return rank(a.launch) > rank(b.launch);
  });
  for (const auto& entry : rest) {
    const auto& own = entry.launch;
    const auto stands_for_it = [&](const RecordedLaunches::Entry& other) {
      if (own.gap != Gap::none && other.launch.gap == own.gap) return true;
      const bool is_only_surplus =
          own.gap == Gap::none || own.gap == Gap::total_reached || own.gap == Gap::no_room;
      return is_only_surplus && other.launch.gap == Gap::none &&
             other.launch.program == own.program && !own.size.dwarfs(other.launch.size);
    };
    if (std::none_of(kept.begin(), kept.end(), stands_for_it)) kept.push_back(entry);
  }
  return kept;
}

Entries worth_judging(const Entries& all) {
  auto kept = firsts_worth_judging(all);
  std::map<Reason, std::size_t> room{{Reason::sample, recording::samples_of_a_kernel},
                                     {Reason::chosen, recording::chosen_of_a_kernel}};
  std::set<Gap> gaps_of_chosen{Gap::none, Gap::superseded};
  for (auto entry = all.rbegin(); entry != all.rend(); ++entry) {
    const auto& launch = entry->launch;
    if (entry->has_snapshot() && room[launch.reason] > 0) {
      --room[launch.reason];
      kept.push_back(*entry);
    } else if (launch.reason == Reason::chosen && gaps_of_chosen.insert(launch.gap).second) {
      kept.push_back(*entry);
    }
  }
  if (kept.empty()) kept.push_back(all.front());
  return kept;
}

}  // namespace

std::vector<Argument> RecordedLaunches::Entry::arguments() const {
  std::vector<Argument> all;
  for (std::size_t i = 0; i < launch.arguments; ++i)
    all.push_back(read_struct<Argument>(file, sizeof launch + i * sizeof(Argument)));
  return all;
}

RecordedLaunches::RecordedLaunches(std::string folder, const recording::Board& board)
    : folder_(std::move(folder)) {
  for (auto& entry : all_entries(folder_, board))
    kernels_[kernel_and_device(entry.launch)].push_back(entry);
  for (const auto& [key, all] : kernels_) {
    for (const auto& entry : all) by_position_[entry.launch.position] = &entry;
    for (auto& entry : worth_judging(all)) entries_.push_back(std::move(entry));
  }
  std::sort(entries_.begin(), entries_.end(), is_earlier);
}

const RecordedLaunches::Entry* RecordedLaunches::at(std::uint64_t position) const {
  const auto found = by_position_.find(position);
  return found != by_position_.end() ? found->second : nullptr;
}

const Entries& RecordedLaunches::all_like(const Entry& entry) const {
  return kernels_.at(kernel_and_device(entry.launch));
}

std::uint64_t RecordedLaunches::launches_made(const Entry& entry) const {
  std::uint64_t made = 0;
  for (const auto& one : all_like(entry)) made += one.launch.made;
  return made;
}

bool RecordedLaunches::seems_stuck(const Entry& entry) const {
  return entry.launch.is_stuck && entry.launch.has_ended == 0;
}

std::shared_ptr<const launch::TestProgram> RecordedLaunches::program_of(const Entry& entry) {
  const auto hash = entry.launch.program;
  auto& known = programs_[hash];
  if (!known) {
    known = std::make_shared<const launch::TestProgram>(
        read_saved_program(text::format("{}/{}{}", folder_, hash, recording::program_suffix)));
  }
  return known;
}

const kernel_source::Outline& RecordedLaunches::outline_of(const Entry& entry) {
  const auto program = program_of(entry);
  if (const auto known = outlines_.find(entry.launch.program); known != outlines_.end())
    return known->second;
  text::Strings sources;
  for (auto& [text, options] : program->units())
    sources.push_back(text.is_binary ? "" : std::move(text.content));
  return outlines_.try_emplace(entry.launch.program, text::join(sources, "\n"), "").first->second;
}

launch::Launch RecordedLaunches::launch_of(const Entry& entry) {
  const auto& launch = entry.launch;
  const auto sizes = [&](const std::array<std::uint64_t, 3>& all) {
    const std::size_t count = all == std::array<std::uint64_t, 3>{} ? 0 : launch.dimensions;
    return std::vector<std::size_t>(all.begin(), all.begin() + count);
  };
  launch::Launch test{.kernel = std::string(launch.kernel.view()),
                      .dimensions = launch.dimensions,
                      .global = sizes(launch.global),
                      .local = sizes(launch.local),
                      .offset = sizes(launch.offset)};
  for (const auto& argument : entry.arguments())
    test.arguments.push_back(as_test_argument(test.arguments.size(), argument, entry));
  return test;
}

std::optional<recording::LateError> late_error_of(const recording::Launch& launch) {
  if (launch.has_begun == 0 || launch.has_ended != 0 || launch.late_error.status == 0)
    return std::nullopt;
  return launch.late_error;
}

std::string why_unrecorded(const recording::Launch& launch) {
  switch (launch.gap) {
    using enum recording::Gap;
    case too_large:
      return text::format("its memory is past the limit of one launch: give --max-size {}",
                          ((launch.size.memory - 1) >> 20U) + 1);
    case total_reached:
      return "earlier launches have used up the limit of a recording: raise --max-size";
    case no_room:
      return text::format("the temporary folder has no room for it: set {}",
                          os::is_windows ? "TMP" : "TMPDIR");
    case unreadable:
      return "the driver refuses to copy its memory";
    case foreign_pointer:
      return "it may use a pointer into memory that is no allocation of SVM or USM";
    case freed_pointer:
      return "one of its arguments points into shared memory that the program has freed";
    case host_atomics:
      return "it shares atomics with the host";
    case unknown_argument:
      return "an extension has set one of its arguments";
    case unknown_memory:
      return "it takes a pipe";
    case no_program:
      return "the driver gives neither its source nor its binary";
    case unfollowed_commands:
      return "its command buffer was updated, spans several queues, or has commands or objects "
             "that clprobe cannot follow";
    case unknown_input:
      return "an earlier command of its command buffer leaves its input, and cannot be replayed";
    case superseded:
      return "later launches have taken its room";
    case often_refused:
      return "the driver has refused too many of its launches before";
    case none:
      break;
  }
  return "it had not started when the program ended";
}

}  // namespace clprobe::watch
