#include "replay/saving.hpp"

#include <cmath>

#include "launch/values.hpp"
#include "launch/writer.hpp"
#include "text/format.hpp"

namespace clprobe::replay {
namespace {

launch::Tolerance tolerance_for(std::string_view bytes, const ElementType& type,
                                const Reading& reading) {
  if (type.kind != ElementType::Kind::floating) return {reading.is_quantised ? 1U : 0U};
  double largest = 0;
  for (std::size_t i = 0; i < bytes.size() / type.size; ++i) {
    const auto value = floating_value(element_bits(bytes, type, i), type);
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  return {.distance = largest * reading.tolerance()};
}

}  // namespace

std::map<std::string, std::string> test_files_of(Replays& replays, const Output& own,
                                                 const Output* right, const std::string& stem) {
  const os::TemporaryFolder folder;
  auto test = replays.launch.test;
  if (replays.latitude.has_any_order) right = nullptr;
  for (auto& argument : test.arguments) {
    if (!argument.input || argument.is_local()) continue;
    const auto reading = replays.reading_of(argument.index);
    auto& input = *argument.input;
    if (const auto size = input.size(); reading.type) {
      input.type = *reading.type;
      input.count = size / input.type.size();
    }
    if (right == nullptr || !argument.has_own_memory() ||
        (!reading.type && replays.latitude.rounds))
      continue;
    // A faulty driver may have stored where the right one stores nothing, or the reverse.
    const auto [before, ours, bytes] = replays.versions_of(argument.index, own, *right);
    if (bytes == before && ours == before) continue;
    auto& expected = argument.expected.emplace(input);
    expected.file = text::format("{}/{}", folder.path(), argument.index);
    expected.file_offset = 0;
    expected.tolerance = tolerance_for(bytes, input.type.scalar, reading);
    os::write_file(expected.file, bytes);
  }
  return files_for(stem, *replays.launch.program, test);
}

}  // namespace clprobe::replay
