#pragma once

#include <array>
#include <random>

#include "analysis/oddities.hpp"
#include "model/report.hpp"

// Reports in which every text tries to break out of some format. The same seed gives the same one.
class RandomReports {
 public:
  explicit RandomReports(unsigned seed) : engine_(seed) {}

  std::size_t below(std::size_t limit) { return engine_() % limit; }

  std::string words() {
    static constexpr std::array pieces{
        "<evil>",   "</script>", "</pre>",     "</details>", "]]>",
        "<!--",     "&evil;",    "\"",         "'",          "`",
        "```",      "[evil](x)", "|",          "\n",         "\n# evil",
        "\r",       "\t",        "\x1b[2J",    "\x07",       "\x7f",
        "\\",       "\xc2\x9b",  "\u202e",     "\uffff",     "@evil",
        "**evil**", "é",         "\U0001F600", " ",          "word",
        "{}",       "file.",     ": ",         ",",          "http://evil.example"};
    std::string result;
    for (auto count = below(6); count > 0; --count) result += pieces.at(below(pieces.size()));
    return below(20) == 0 ? result + '\0' : result;
  }

  clprobe::Value value(int depth = 0) {
    switch (below(depth < 2 ? 8 : 6)) {
      case 0:
        return below(2) == 0;
      case 1:
        return UINT64_MAX - below(3);
      case 2:
        return -1 - static_cast<std::int64_t>(below(1000));
      case 3:
        return static_cast<double>(below(1000)) / 7 + 0.01;
      case 6:
        return clprobe::Values{value(depth + 1), value(depth + 1)};
      case 7:
        return fields(depth + 1);
      default:
        return words();
    }
  }

  clprobe::Fields fields(int depth = 0) {
    clprobe::Fields result;
    for (auto count = below(4); count > 0; --count) {
      const auto name = "x" + words();
      result[name] = value(depth);
    }
    return result;
  }

  std::vector<clprobe::Result> results() {
    std::vector<clprobe::Result> all(below(8));
    for (std::size_t i = 0; i < all.size(); ++i) {
      auto& result = all[i];
      result.id = (below(3) == 0 ? words() : "file.") + std::to_string(i);
      result.outcome = static_cast<clprobe::Outcome>(below(6));
      for (auto* member : {&result.subject, &result.reason, &result.observed, &result.log,
                           &result.file, &result.prevented_by})
        *member = words();
      result.milliseconds = below(5000);
      result.unknown = fields();
      if (!result.failed()) continue;
      result.severity = static_cast<clprobe::Severity>(below(3));
      if (below(4) > 0) result.impact = static_cast<clprobe::Impact>(below(3));
      if (below(4) > 0) result.advice_tested = below(2) == 0;
      result.repeatability = static_cast<clprobe::Repeatability>(below(3));
      for (auto* member :
           {&result.summary, &result.expected, &result.purpose, &result.advice, &result.spec,
            &result.step, &result.call, &result.cause, &result.test_file}) {
        *member = words();
      }
    }
    return all;
  }

  clprobe::Report report() {
    clprobe::Report made{below(4) > 0, words(), fields(), fields()};
    made.tool["version"] = words();
    made.host["os"] = words();
    made.command = fields();
    made.drivers.push_back(
        {words(), words(), {{words(), words(), fields(), {1}, fields()}}, fields()});
    made.setup = results();
    made.unknown = fields();
    for (auto count = below(4); count > 0; --count) {
      made.devices.push_back({count,
                              words(),
                              "cpu",
                              words(),
                              words(),
                              words(),
                              fields(),
                              fields(),
                              fields(),
                              {},
                              results(),
                              static_cast<clprobe::Fitness>(below(4)),
                              words(),
                              fields(),
                              fields()});
      auto& device = made.devices.back();
      device.oddities = clprobe::group_into_oddities(device.results);
      for (auto& oddity : device.oddities) {
        if (below(2) == 0) oddity.known = {{words()}, {words(), words()}, words(), fields()};
        if (below(2) == 0) oddity.touches = {{words(), below(9), fields()}};
      }
      device.facts["group_sizes_ok"] = clprobe::Values{below(3), value()};
    }
    return made;
  }

 private:
  std::mt19937 engine_;
};
