#include "analysis/accepted.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "analysis/gates.hpp"
#include "model/input_error.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

constexpr std::size_t longest_pattern = 1000;
constexpr std::string_view file_heading =
    "# Failures that 'clprobe --accept' lets pass: an id or a glob on each line.\n";

constexpr const char* unjudged_comment = "not judged";

bool is_serious(const Result& result) {
  return result.failed() && result.severity > Severity::note;
}
bool needs_accepting(const Result& result) {
  return is_serious(result) || is_unjudged_kernel(result);
}

// Nothing in it differs between two equal runs.
std::string comment_on(Impact impact, Severity severity, const std::string& purpose) {
  return text::printable(text::format("{} {}{}{}", name_of(impact), name_of(severity),
                                      purpose.empty() ? "" : "; checks that ", purpose));
}

// Whether dropping the line would lose a glob, or any word of the user's.
bool is_hand_written(std::string_view line, const std::string& pattern,
                     const std::string& purpose) {
  if (pattern.find_first_of("*?") != pattern.npos) return true;
  text::Strings generated{"", unjudged_comment};
  for (const auto impact : {Impact::pedantic, Impact::rare, Impact::everyday}) {
    for (const auto severity : {Severity::hazard, Severity::violation})
      generated.push_back(comment_on(impact, severity, purpose));
  }
  const auto mark = line.find('#');
  return mark != line.npos && !text::has(generated, text::trim(line.substr(mark + 1)));
}

void for_each_result(const Report& report,
                     const std::function<void(const Result&, const DeviceReport*)>& visit) {
  for (const auto& result : report.setup) visit(result, nullptr);
  for (const auto& device : report.devices) {
    for (const auto& result : device.results) visit(result, &device);
  }
}

// In rising order of the reason to keep the entry.
enum class Use : std::uint8_t { matches_nothing, passes, undecided, fails };

Use use_of(const std::string& pattern, const Report& report) {
  auto use = Use::matches_nothing;
  for_each_result(report, [&](const Result& result, const DeviceReport* /*device*/) {
    if (!text::glob_matches(pattern, result.id)) return;
    const bool has_run = result.failed() || result.outcome == Outcome::ok;
    use = std::max(use, needs_accepting(result) ? Use::fails
                        : has_run               ? Use::passes
                                                : Use::undecided);
  });
  return use;
}

}  // namespace

AcceptedFailures::AcceptedFailures(std::string_view content) {
  const auto plain = text::replace_all(text::replace_all(content, "\r\n", "\n"), "\r", "\n");
  for (const auto line : text::lines(plain)) {
    const auto pattern = text::lower(text::trim(line.substr(0, line.find('#'))));
    if (pattern.size() > longest_pattern ||
        pattern.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789._-*?") != pattern.npos) {
      throw InputError(text::format(
          "line {}: '{}' is neither an id nor a glob. Give one on each line, and start a comment "
          "with #",
          lines_.size() + 1, text::printable(text::shortened(pattern, 60))));
    }
    lines_.push_back({std::string(line.substr(0, line.find_last_not_of(" \t") + 1)), pattern});
  }
}

bool AcceptedFailures::lists(const std::string& id) const {
  return std::any_of(lines_.begin(), lines_.end(),
                     [&](const Line& line) { return text::glob_matches(line.pattern, id); });
}

text::Strings AcceptedFailures::gate(const Report& report) const {
  text::Strings reasons;
  for_each_result(report, [&](const Result& result, const DeviceReport* device) {
    if (!is_serious(result) || lists(result.id)) return;
    reasons.push_back(text::format(
        "{} has a {} that is not accepted: {}",
        device != nullptr ? text::format("[{}] {}", device->number, device->name) : "the set-up",
        name_of(result.severity), result.id));
  });
  return reasons;
}

text::Strings AcceptedFailures::needless_entries(const Report& report) const {
  text::Strings remarks;
  text::Strings strangers;
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    const auto& pattern = lines_[i].pattern;
    const auto use = pattern.empty() ? Use::undecided : use_of(pattern, report);
    if (use == Use::passes)
      remarks.push_back(text::format("line {}: {} no longer fails", i + 1, pattern));
    if (use == Use::matches_nothing) strangers.push_back(pattern);
  }
  // A quick run has no result for what it spares.
  const bool is_quick = std::any_of(report.devices.begin(), report.devices.end(),
                                    [](const auto& device) { return device.scope == quick_scope; });
  if (!strangers.empty() && !is_quick)
    remarks.push_back("no result matches " + text::shortened(text::listed(strangers), 300));
  return remarks;
}

std::string AcceptedFailures::updated_for(const Report& report, const Purposes& purpose_of) const {
  std::string content(lines_.empty() ? file_heading : "");
  for (const auto& [line, pattern] : lines_) {
    if (pattern.empty() || use_of(pattern, report) != Use::passes ||
        is_hand_written(line, pattern, purpose_of(pattern)))
      content.append(line) += '\n';
  }
  std::map<std::string, std::string> comments;
  for_each_result(report, [&](const Result& result, const DeviceReport* /*device*/) {
    if (!needs_accepting(result) || lists(result.id)) return;
    comments.try_emplace(result.id,
                         is_serious(result)
                             ? comment_on(impact_of(result), result.severity, purpose_of(result.id))
                             : unjudged_comment);
  });
  for (const auto& [id, comment] : comments)
    content += text::format("{}  # {}\n", text::printable(id), comment);
  return content;
}

}  // namespace clprobe
