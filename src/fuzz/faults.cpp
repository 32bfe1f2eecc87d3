#include "fuzz/faults.hpp"

#include <algorithm>

#include "fuzz/edits.hpp"
#include "text/strings.hpp"

namespace clprobe::fuzz {
namespace {

bool has_trigger(const Traits& kernel, const Traits& trigger) {
  return !trigger.empty() &&
         std::includes(kernel.begin(), kernel.end(), trigger.begin(), trigger.end());
}

// A reduction may stop short, and leave more than the fault needs. Around barriers, though, each
// shape of control flow is compiled in a way of its own.
bool are_one_trigger(const Traits& a, const Traits& b) {
  if (a.contains("barrier") || b.contains("barrier")) return a == b;
  return a == b || has_trigger(a, b) || has_trigger(b, a);
}

}  // namespace

std::string Fault::name() const {
  constexpr std::size_t most_words = 6;
  const auto kind = smallest.seen.failure.value().kind;
  const std::string start = kind < Failure::Kind::refusal ? "wrong"
                            : kind == Failure::Kind::hang ? "hang"
                            : kind < Failure::Kind::crash ? "refused"
                                                          : "crash";
  text::Strings words;
  if (signature.empty() || signature == start) {
    words = is_reduced ? text::Strings(traits.begin(), traits.end()) : text::Strings{"unreduced"};
    if (is_reduced && traits.lower_bound("barrier-") != traits.lower_bound("barrier."))
      std::erase(words, "barrier");
  } else {
    // An assertion starts with its place, and ends with its point.
    words = text::words(text::replace_all(text::id_piece(signature), "-", " "));
    if (words.size() > most_words) words.erase(words.begin(), words.end() - most_words);
  }
  return start + "-" + (words.empty() ? "arithmetic" : text::join(words, "-"));
}

void Faults::add(FailingKernel kernel, bool is_reduced) {
  auto signature = signature_of(kernel.seen);
  auto traits = is_reduced ? telling_among(traits_of(kernel.program)) : traits_of(kernel.program);
  const auto known = std::find_if(faults_.begin(), faults_.end(), [&](const Fault& fault) {
    return fault.signature == signature && fault.is_reduced == is_reduced &&
           (!is_reduced || are_one_trigger(fault.traits, traits));
  });
  if (known == faults_.end())
    return faults_.push_back(
        {std::move(kernel), std::move(signature), std::move(traits), 1, is_reduced});
  ++known->sightings;
  // Its name comes from its traits, so its kernel must have no more of them.
  if (is_reduced && traits.size() != known->traits.size()) {
    if (traits.size() < known->traits.size())
      *known = {std::move(kernel), signature, traits, known->sightings, true};
    return;
  }
  std::erase_if(known->traits, [&](const std::string& trait) { return !traits.contains(trait); });
  if (weight_of(kernel.program) < weight_of(known->smallest.program))
    known->smallest = std::move(kernel);
}

bool Faults::claim(const FailingKernel& kernel) {
  const auto traits = traits_of(kernel.program);
  const auto known = std::find_if(faults_.begin(), faults_.end(), [&](const Fault& fault) {
    return fault.signature.empty() && fault.is_reduced && has_trigger(traits, fault.traits);
  });
  if (known != faults_.end()) ++known->sightings;
  return known != faults_.end();
}

bool Faults::steers_away_from(const Program& program, std::uint64_t index) const {
  constexpr std::size_t most_halvings = 6;
  const auto traits = traits_of(program);
  return std::any_of(faults_.begin(), faults_.end(), [&](const Fault& fault) {
    return has_trigger(traits, fault.traits) &&
           index % (1U << std::min(fault.sightings, most_halvings)) != 0;
  });
}

}  // namespace clprobe::fuzz
