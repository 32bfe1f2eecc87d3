#include "watch/launches.hpp"

#include <algorithm>

#include "launch/keywords.hpp"
#include "launch/loading.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "text/format.hpp"

namespace clprobe::watch {
namespace {

using launch::Data;
using launch::TestArgument;
using recording::Argument;

template <class T>
T read_struct(const std::string& file, std::uint64_t offset) {
  T value;
  os::read_file(file, sizeof value, offset).copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

std::vector<Argument> arguments_of(const RecordedLaunches::Entry& entry) {
  std::vector<Argument> all;
  for (std::size_t i = 0; i < entry.launch.arguments; ++i)
    all.push_back(read_struct<Argument>(entry.file, sizeof entry.launch + i * sizeof(Argument)));
  return all;
}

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
    return {.index = index, .kind = TestArgument::Kind::alias, .same_as = recorded.earlier};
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
  if (recorded.kind == value) argument.kind = TestArgument::Kind::value;
  if (recorded.kind == image) {
    argument.kind = TestArgument::Kind::image;
    argument.image = {mode(0), recorded.region, mode(1), mode(2)};
  }
  if ((recorded.flags & CL_MEM_READ_ONLY) != 0) argument.access = TestArgument::Access::read_only;
  if ((recorded.flags & CL_MEM_WRITE_ONLY) != 0) argument.access = TestArgument::Access::write_only;
  if (entry.launch.has_ended != 0 && recorded.after > recorded.before) {
    argument.recorded = argument.input;
    argument.recorded->file_offset = recorded.after;
  }
  return argument;
}

// Workers do not stand where the program stood.
std::string with_absolute_includes(const std::string& options, const std::string& folder) {
  auto words = text::words(options);
  bool has_changed = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!words[i].starts_with("-I") || (words[i] == "-I" && i + 1 == words.size())) continue;
    auto& path = words[i] == "-I" ? words[++i] : words[i];
    const auto start = path.find_first_not_of('"', path.starts_with("-I") ? 2 : 0);
    if (start == path.npos || path[start] == '/' || text::contains(folder, " ")) continue;
    path.insert(start, folder + "/");
    has_changed = true;
  }
  return has_changed ? text::join(words, " ") : options;
}

}  // namespace

RecordedLaunches::RecordedLaunches(std::string folder) : folder_(std::move(folder)) {
  auto files = os::list_folder(folder_);
  std::erase_if(files, [](const auto& file) { return !file.ends_with(recording::launch_suffix); });
  std::stable_sort(files.begin(), files.end(),
                   [](const auto& a, const auto& b) { return a.size() < b.size(); });
  for (auto& file : files) {
    const auto launch = read_struct<recording::Launch>(file, 0);
    if (!launch.kernel.view().empty()) entries_.push_back({launch, std::move(file)});
  }
}

std::uint64_t RecordedLaunches::launches_made(const Entry& entry) const {
  std::uint64_t made = 0;
  for (const auto& [other, file] : entries_) {
    if (other.kernel.view() == entry.launch.kernel.view()) made = std::max(made, other.number);
  }
  return made;
}

std::shared_ptr<const launch::TestProgram> RecordedLaunches::program_of(const Entry& entry) {
  const auto hash = entry.launch.program;
  auto& known = programs_[hash];
  if (known) return known;
  const auto file = text::format("{}/{}{}", folder_, hash, recording::program_suffix);
  const auto whole = os::read_file(file, os::file_size(file));
  const auto first_zero = whole.find('\0');
  const auto second_zero = whole.find('\0', first_zero + 1);
  const auto folder = whole.substr(1, first_zero - 1);
  launch::TestProgram program{
      .program = {whole.starts_with('b'), whole.substr(second_zero + 1)},
      .options = with_absolute_includes(whole.substr(first_zero + 1, second_zero - first_zero - 1),
                                        folder)};
  if (!program.program.is_binary) resolve_includes(program, folder + "/input.cl");
  return known = std::make_shared<const launch::TestProgram>(std::move(program));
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
  for (const auto& argument : arguments_of(entry))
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
                          ((launch.memory_size - 1) >> 20U) + 1);
    case total_reached:
      return "earlier launches have used up the limit of a recording: raise --max-size";
    case no_room:
      return "the temporary folder has no room for it: set TMPDIR";
    case unreadable:
      return "the driver refuses to copy its memory";
    case svm:
      return "it uses shared virtual memory";
    case unknown_argument:
      return "an extension has set one of its arguments";
    case unknown_memory:
      return "it takes a pipe, or an image over a buffer";
    case overlap:
      return "the memory of two of its arguments overlaps";
    case no_program:
      return "the driver gives neither its source nor its binary";
    case none:
      break;
  }
  return "it had not started when the program ended";
}

}  // namespace clprobe::watch
