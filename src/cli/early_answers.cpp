#include "cli/early_answers.hpp"

#include "analysis/fitness.hpp"
#include "analysis/oddities.hpp"
#include "render/answers.hpp"
#include "runner/findings.hpp"
#include "text/format.hpp"

namespace clprobe {

EarlyAnswers::EarlyAnswers(const Plan& plan, DeviceReport device, text::Strings essential_ids)
    : plan_(plan), device_(std::move(device)), essential_ids_(std::move(essential_ids)) {
  for (const auto& planned : plan) {
    if (!is_about_everyday_code(*planned.probe)) continue;
    ++open_;
    ++open_by_topic_[topic_of(planned.probe->id)];
  }
}

text::Strings EarlyAnswers::after(std::size_t position, const std::vector<Evidence>& evidence) {
  const auto& probe = *plan_[position].probe;
  if (!is_about_everyday_code(probe)) return {};
  ended_.push_back(position);
  text::Strings lines;
  if (!probe.is_sample && !evidence[position].is_spared) {
    const auto result = verdict(probe, evidence[position]).result;
    // A failing neighbour may yet explain one that comes and goes.
    if (is_everyday_fault(result) && result.failures < result.runs) return {};
    if (is_everyday_fault(result)) lines = on_fault(result);
  }
  const auto topic = topic_of(probe.id);
  const bool ends_topic = --open_by_topic_[topic] == 0 && !topic.empty();
  const bool ends_all = --open_ == 0 && causes_.empty();
  if (essential_ids_.empty() || (!ends_topic && !ends_all)) return lines;

  text::Strings spared;
  auto device = so_far(evidence, spared);
  device.verdict = fitness_of(device, essential_ids_, spared);
  for (const auto& [label, words] : answers_for({}, device)) {
    if (ends_topic && label == topic)
      lines.push_back(line(text::format("{}, in everyday use: {}", topic, words)));
  }
  if (ends_all && device.verdict == Fitness::sound)
    lines.push_back(line(device_.name + ": SOUND. No fault that can hit everyday code was found."));
  return lines;
}

text::Strings EarlyAnswers::on_fault(const Result& failure) {
  if (!causes_.insert(cause_or_id(failure)).second) return {};
  text::Strings lines;
  if (causes_.size() == 1 && !essential_ids_.empty())
    lines.push_back(line(device_.name + ": USE WITH CARE. A fault can hit everyday code."));
  lines.push_back(line(failure.id + ": " + failure_in_words(failure)));
  return lines;
}

DeviceReport EarlyAnswers::so_far(const std::vector<Evidence>& evidence,
                                  text::Strings& spared) const {
  std::vector<Evidence> settled(plan_.size());
  for (const auto position : ended_) settled[position] = evidence[position];
  auto findings = sum_up(plan_, std::move(settled));
  auto device = device_;
  device.results = std::move(findings.results);
  device.facts = std::move(findings.facts);
  device.oddities = group_into_oddities(device.results);
  spared = std::move(findings.spared);
  return device;
}

std::string EarlyAnswers::line(const std::string& words) const {
  return text::format("[{}] {}", device_.number, words);
}

}  // namespace clprobe
