#include "watch/chosen_launches.hpp"

#include <algorithm>
#include <set>

#include "model/input_error.hpp"
#include "text/format.hpp"

namespace clprobe::watch {
namespace {

using recording::ChosenLaunches;

constexpr std::size_t most_kernels_advised = 4;

std::string words_for(const ChosenLaunches& chosen) {
  const auto& [kernel, first, last] = chosen;
  return text::format("--launch {}:{}{}", kernel.view(), first,
                      last > first ? text::format("-{}", last) : "");
}

ChosenLaunches parse_choice(const std::string& choice) {
  constexpr std::size_t most_letters = 30;
  const auto colon = std::min(choice.rfind(':'), choice.size());
  const auto range = choice.substr(std::min(colon + 1, choice.size()));
  const auto numbers = text::numbers_in(range.size() <= most_letters ? range : "");
  const bool is_well_formed = colon > 0 && !numbers.empty() && numbers.front() > 0 &&
                              numbers.front() <= numbers.back() &&
                              (range == std::to_string(numbers.front()) ||
                               range == text::format("{}-{}", numbers.front(), numbers.back()));
  if (!is_well_formed) {
    throw InputError(
        "--launch takes a kernel and a number from 1 on, as in step:1000 or "
        "step:990-1000, and not '" +
        choice + "'");
  }
  return {decltype(ChosenLaunches::kernel)(choice.substr(0, colon)), numbers.front(),
          numbers.back()};
}

// Of one kernel: those since the last wait, between the last entry that has ended and the first
// that has not begun.
std::optional<ChosenLaunches> last_launches_of(const std::vector<RecordedLaunches::Entry>& all,
                                               std::uint64_t waits) {
  ChosenLaunches range{all.front().launch.kernel, UINT64_MAX, 0};
  for (const auto& [launch, file] : all) {
    if (launch.waits != waits) continue;
    range.first = std::min(range.first, launch.first_unawaited);
    range.last = std::max(range.last, launch.last_unawaited);
  }
  for (const auto& entry : all) {
    const auto& launch = entry.launch;
    if (launch.waits != waits) continue;
    // One that has begun and not ended is judged itself.
    if (entry.has_snapshot() && launch.has_ended == 0) return std::nullopt;
    if (launch.has_ended != 0) range.first = std::max(range.first, launch.number + 1);
    if (launch.gap == recording::Gap::none && launch.has_begun == 0)
      range.last = std::min(range.last, launch.number - 1);
  }
  if (range.first > range.last) return std::nullopt;
  constexpr auto most = recording::most_chosen / most_kernels_advised;
  if (range.last - range.first >= most) range.first = range.last - most + 1;
  return range;
}

}  // namespace

std::vector<ChosenLaunches> parse_chosen(const text::Strings& choices) {
  constexpr auto most_choices = std::tuple_size_v<decltype(recording::Board::chosen)>;
  std::vector<ChosenLaunches> all;
  std::uint64_t count = 0;
  for (const auto& choice : choices) {
    const auto& added = all.emplace_back(parse_choice(choice));
    count += std::min(added.last - added.first, recording::most_chosen) + 1;
  }
  if (all.size() > most_choices || count > recording::most_chosen) {
    throw InputError(text::format("--launch can be given {} times, and for {} launches in all",
                                  most_choices, recording::most_chosen));
  }
  return all;
}

text::Strings complaints_about(const std::vector<ChosenLaunches>& chosen,
                               const RecordedLaunches& recorded) {
  text::Strings all;
  for (const auto& choice : chosen) {
    std::uint64_t made = 0;
    for (const auto& entry : recorded.entries()) {
      if (entry.launch.kernel.view() != choice.kernel.view()) continue;
      for (const auto& like : recorded.all_like(entry))
        made = std::max({made, like.launch.number, like.launch.last_unawaited});
    }
    if (made >= choice.first) continue;
    all.push_back(text::format("{} has chosen nothing: {}", words_for(choice),
                               made == 0 ? "no kernel of that name was launched"
                                         : text::format("its last launch was number {}", made)));
  }
  return all;
}

std::string options_for_last_launches(const RecordedLaunches& recorded,
                                      const recording::Board& board) {
  text::Strings options;
  std::set<std::string_view> seen;
  const auto& entries = recorded.entries();
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    if (!seen.insert(entry->launch.kernel.view()).second ||
        entry->launch.gap != recording::Gap::none)
      continue;
    const auto range = last_launches_of(recorded.all_like(*entry), board.waits);
    if (range && options.size() < most_kernels_advised) options.push_back(words_for(*range));
  }
  return text::join(options, " ");
}

}  // namespace clprobe::watch
