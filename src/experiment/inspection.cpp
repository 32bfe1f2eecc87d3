#include "experiment/inspection.hpp"

#include <algorithm>

#include "experiment/oclgrind.hpp"
#include "experiment/ruling.hpp"
#include "experiment/variants.hpp"
#include "experiment/wording.hpp"

namespace clprobe::experiment {
namespace {

// Oclgrind interprets about a million simple work-items in a few seconds.
constexpr double items_always_run = 2048;
constexpr double most_items_run = 1U << 18U;
// It takes about a hundred times that to look for races.
constexpr std::size_t most_bytes_with_races = std::size_t{16} << 20U;

Complaints complaints_of(const Output& output) {
  return complaints_in(output.seen.output.empty() ? output.seen.log : output.seen.output);
}

// And not the first half of an update, which no order would show.
bool is_only_a_read(const Complaints& complaints) {
  return std::all_of(complaints.signs.begin(), complaints.signs.end(), [](const Sign& sign) {
    return sign.kind == Sign::Kind::conflict && !sign.is_store && sign.places.size() > 1;
  });
}

}  // namespace

Inspection::Inspection(Trials& trials, Experiments& experiments)
    : trials_(trials), experiments_(experiments) {
  std::size_t bytes = 0;
  for (const auto& argument : trials.launch.arguments) bytes += argument.size();
  has_room_for_races_ = bytes <= most_bytes_with_races;
  if (!trials.replayer.oclgrind()) {
    status_ = not_run("it is not installed");
  } else if (trials.program.is_binary()) {
    status_ = not_run(why_no_source(trials.program));
  } else if (has_free_groups(trials)) {
    status_ = not_run(free_group_size);
  } else {
    device_ = trials.replayer.oclgrind();
  }
}

std::optional<Variant> Inspection::first_run() const {
  using enum Build::Inspection;
  if (!device_) return std::nullopt;
  return Variant{{*device_, Build::Mode::usual,
                  !has_room_for_races_                  ? some_groups_without_races
                  : trials_.items() <= items_always_run ? whole
                                                        : some_groups}};
}

void Inspection::read_first_run() {
  if (const auto run = first_run()) read(run->build.inspection);
}

void Inspection::run_whole() {
  const auto first = first_run();
  if (first && !sign_ && has_room_for_races_ && trials_.items() <= most_items_run &&
      trials_.of(*first).has_ended())
    read(Build::Inspection::whole);
}

void Inspection::read(Build::Inspection inspection) {
  const Build build{device_.value(), Build::Mode::usual, inspection};
  const auto& output = trials_.of({build});
  const auto complaints = complaints_of(output);
  if (complaints.was_abandoned) {
    status_ = not_run("it has given up on this kernel");
    return;
  }
  const auto& traits = trials_.traits;
  for (const auto& sign : complaints.signs) {
    // It knows no order but that of barriers.
    if (sign.kind == Sign::Kind::conflict && traits.uses_atomic_results &&
        (traits.has_fences || traits.exchanges))
      continue;
    // Its optimiser moves loads out of the conditions that guard them.
    const auto again =
        complaints_of(trials_.of({{build.device, Build::Mode::unoptimised, inspection}}));
    const auto same = std::find_if(again.signs.begin(), again.signs.end(), [&](const Sign& other) {
      return mistake_of(other.kind) == mistake_of(sign.kind);
    });
    if (again.was_abandoned || same == again.signs.end()) continue;
    if (is_only_a_read(complaints) && is_only_a_read(again) &&
        experiments_.run(Sign::Kind::order, build).shown == Shown::no) {
      idle_race_ = *same;
      break;
    }
    sign_ = *same;
    sign_->is_from_oclgrind = true;
    status_ = failed;
    return;
  }
  if (!output.has_ended()) {
    if (status_.empty()) status_ = not_run(output.seen);
    return;
  }
  const bool is_silent = complaints.signs.empty() && !complaints.has_others;
  status_ = idle_race_ ? failed : is_silent ? passed : not_run("what it reports is not confirmed");
  has_doubts_ = !is_silent;
  if (inspection != Build::Inspection::whole) return;
  is_clean_ = is_silent;
  if (is_silent || idle_race_) whole_ = build;
}

std::vector<Place> Inspection::uninitialised_uses() {
  if (!device_ || !has_room_for_races_) return {};
  const auto complaints =
      complaints_of(trials_.of({{*device_, Build::Mode::usual, Build::Inspection::uninitialised}}));
  for (const auto& sign : complaints.signs) {
    if (mistake_of(sign.kind) == Mistake::uninitialised) return sign.places;
  }
  return {};
}

}  // namespace clprobe::experiment
