#include "render/device_table.hpp"

#include <algorithm>

#include "render/answers.hpp"
#include "render/cures.hpp"
#include "render/measurements.hpp"
#include "render/program_summary.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

constexpr std::string_view under_heading = "      ";

// Each adds whole sentences to the one before. The first has the fault in words, and a workaround.
enum class Detail : std::uint8_t { least, all_workarounds, example, full };

class DeviceTable {
 public:
  DeviceTable(const Report& report, const DeviceReport& device, const View& view,
              const Style& style)
      : report_(report),
        device_(device),
        style_(style),
        digest_(digest_of(device, view)),
        shows_all_(view.all) {}

  std::string in_full() const {
    text::Strings blocks{opening(), faults(digest_.first.size(), Detail::full),
                         rows(answers_for(report_, device_))};
    if (shows_all_) blocks.push_back(rows(checks_of_kernels(device_)));
    for (const auto& [title, group] : digest_.lesser) {
      blocks.push_back("  " + style_.bold(title) + "\n");
      for (const auto& one : group) blocks.back() += finding(one, {}, Detail::full);
    }
    constexpr std::size_t most_areas = 3;
    constexpr std::size_t most_errors = 4;
    auto facts = facts_in_words(device_, most_errors);
    if (report_.command.empty()) facts.push_back({"Probe time", time_of(device_, most_areas)});
    blocks.push_back(rows(facts) + tally());
    return joined(blocks);
  }

  // Details give way first, then the names of lesser faults and the answers, and last the lowest
  // everyday faults. A list that is incomplete anyway keeps the answers.
  std::string within(std::size_t most_lines) const {
    constexpr std::size_t fewest_faults = 3;
    const auto& first = digest_.first;
    const bool is_about_leads = !first.empty() && !first.front().places.empty();
    const auto start = opening();
    const auto answers = is_about_leads ? "" : rows(answers_for(report_, device_));
    const auto fits = [&](const std::string& table) {
      return text::lines(table).size() <= most_lines;
    };
    auto count = std::min(first.size(), most_lines);
    const auto end = lesser_names() + tally();
    for (const auto detail :
         {Detail::full, Detail::example, Detail::all_workarounds, Detail::least}) {
      if (auto table = joined({start, faults(count, detail), answers, end}); fits(table))
        return table;
    }
    const auto least = faults(count, Detail::least);
    text::Strings shorter_ends{answers + blocked() + no_room("--all has the lesser findings.")};
    // A program's answers say what was not checked.
    if (!was_watched(device_)) shorter_ends.push_back(blocked() + no_room("--all has the rest."));
    for (const auto& rest : shorter_ends) {
      if (auto table = joined({start, least, rest}); fits(table)) return table;
    }
    for (;; --count) {
      auto table = joined({start, faults(count, Detail::least), answers + blocked()});
      if (fits(table) || count <= fewest_faults) return table;
    }
  }

 private:
  static std::string joined(text::Strings blocks) {
    std::erase(blocks, "");
    return text::join(blocks, "\n");
  }

  std::string rows(const std::vector<Labelled>& items) const {
    std::string lines;
    for (const auto& [label, words] : items) {
      if (!words.empty())
        lines +=
            style_.paragraph("  " + text::padded(label, was_watched(device_) ? 13 : 11), words);
    }
    return lines;
  }

  std::string no_room(const std::string& words) const { return rows({{"No room", words}}); }

  std::string blocked() const { return rows({{"Blocked", other_blocks_of(device_)}}); }

  std::string tally() const {
    return blocked() + rows({{"Probes", !report_.command.empty() ? "" : tally_of(device_)}});
  }

  std::string opening() const {
    const auto title =
        style_.paragraph(text::format("[{}] ", device_.number), device_title(device_));
    if (was_watched(device_))
      return style_.bold(style_.paragraph("", headline_of(report_, device_))) + style_.dim(title);
    const auto [verdict, reason] = verdict_in_words(report_, device_);
    const auto painted =
        device_.verdict == Fitness::sound      ? style_.good(verdict)
        : device_.verdict == Fitness::care     ? style_.by_severity(Severity::hazard, verdict)
        : device_.verdict == Fitness::unusable ? style_.by_severity(Severity::violation, verdict)
                                               : verdict;
    return style_.bold(title.substr(0, title.size() - 1)) + "\n" +
           style_.paragraph("    ", verdict + ": " + reason).replace(4, verdict.size(), painted);
  }

  static std::string kernel_in(std::string_view test_file) {
    constexpr std::string_view header_end = "!*/\n";
    const auto at = test_file.find(header_end);
    if (at == test_file.npos) return "";
    std::string lines;
    for (const auto line : text::lines(test_file.substr(at + header_end.size())))
      lines += line.empty() ? "\n" : text::format("        {}\n", text::printable(line));
    return lines;
  }

  std::string background(const Finding& one) const {
    std::string lines;
    // A file's whole log is shown further down. A caret points at a column, so nothing is wrapped.
    if (style_.is_terminal && one.lead != nullptr && !one.lead->checks.empty() &&
        (one.lead->step != "build" || area_of(one.oddity.id) == "app")) {
      for (const auto line : text::lines(one.lead->quoted_source))
        lines += text::format("{}{}\n", under_heading, text::printable(line));
    }
    for (const auto& sentence : one.background()) lines += below(sentence);
    return lines;
  }

  std::string below(const std::string& words) const {
    return words.empty() ? "" : style_.paragraph(under_heading, words);
  }

  std::string finding(const Finding& one, const CureGroup& group, Detail detail) const {
    constexpr std::size_t most_members = 8;
    const bool is_full = detail == Detail::full;
    auto lines = style_.heading(one.oddity.severity,
                                text::padded(capitals(one.kind), was_watched(device_) ? 15 : 14),
                                one.oddity.id, group.remarks_on(one, !is_full), under_heading);
    for (const auto& words : one.description(detail >= Detail::example)) lines += below(words);
    lines += below(one.places);
    if (detail >= Detail::example) lines += background(one);
    if (detail >= Detail::all_workarounds || group.cure.empty()) {
      for (const auto& [label, words] : group.advice_for(one))
        lines += style_.advice(under_heading, label, words);
    }
    if (!is_full) return lines;
    if (one.lead != nullptr) lines += kernel_in(one.lead->test_file);
    if (const auto others = one.members(); !others.empty())
      lines += below("Same cause: " + first_few(others, shows_all_ ? others.size() : most_members));
    return shows_all_ ? lines + below(one.history) : lines;
  }

  // Those beyond the count are only named.
  std::string faults(std::size_t count, Detail detail) const {
    constexpr std::size_t most_named = 4;
    const std::span all(digest_.first);
    text::Strings blocks;
    for (const auto& group : grouped_by_cure(all.first(count))) {
      const auto& [label, cure] = group.heading;
      auto heading = cure.empty() ? "  " + label + "\n" : style_.advice("  ", label, cure);
      heading.pop_back();
      auto& lines = blocks.emplace_back(label.empty() ? "" : style_.bold(heading) + "\n");
      for (const auto* one : group.findings) lines += finding(*one, group, detail);
    }
    text::Strings others;
    for (const auto& one : all.subspan(count)) others.push_back(one.oddity.id);
    if (!others.empty()) {
      blocks.push_back(no_room(text::format("--all explains {} more: {}", others.size(),
                                            first_few(others, most_named))));
    }
    return joined(blocks);
  }

  // One line for each group.
  std::string lesser_names() const {
    std::vector<Labelled> lines;
    for (const auto& [title, group] : digest_.lesser) {
      text::Strings ids;
      for (const auto& one : group) ids.push_back(one.oddity.id);
      auto named = std::min(ids.size(), style_.columns);
      while (named > 1 && text::lines(rows({{"", first_few(ids, named)}})).size() > 1) --named;
      lines.push_back({std::string(title), first_few(ids, named)});
    }
    return rows(lines);
  }

  const Report& report_;
  const DeviceReport& device_;
  const Style& style_;
  Digest digest_;
  bool shows_all_;
};

}  // namespace

std::string render_device(const Report& report, const DeviceReport& device, const View& view,
                          const Style& style, std::size_t most_lines) {
  const DeviceTable table(report, device, view, style);
  auto whole = table.in_full();
  return view.all || text::lines(whole).size() <= most_lines ? whole : table.within(most_lines);
}

}  // namespace clprobe
