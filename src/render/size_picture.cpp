#include "render/size_picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "render/escaping.hpp"
#include "render/measurements.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

struct SizeRow {
  std::string_view name;
  std::vector<NumberRun> ok;
  std::vector<NumberRun> failed;
};

std::vector<SizeRow> rows_of(const DeviceReport& device) {
  std::vector<SizeRow> rows;
  for (const auto& [name, prefix] :
       {std::pair("no barrier", ""), std::pair("barrier", "barrier_")}) {
    const auto runs = [&, start = std::string(prefix)](const char* end) {
      return runs_in(field(device.facts, start + "group_sizes_" + end));
    };
    SizeRow row{name, runs("ok"), runs("failed")};
    if (!row.ok.empty() || !row.failed.empty()) rows.push_back(std::move(row));
  }
  return rows;
}

std::uint64_t claimed_limit(const DeviceReport& device) {
  const auto* limit = held<std::uint64_t>(field(device.info, "CL_DEVICE_MAX_WORK_GROUP_SIZE"));
  return limit == nullptr ? 0 : *limit;
}

std::uint64_t largest_in(const std::vector<NumberRun>& runs) {
  std::uint64_t largest = 0;
  for (const auto& run : runs) largest = std::max(largest, run.last);
  return largest;
}

// Sizes lie on a logarithmic axis that all devices share.
class SizeDrawing {
 public:
  explicit SizeDrawing(std::uint64_t largest)
      : doublings_(std::clamp(
            static_cast<int>(std::ceil(std::log2(static_cast<double>(largest) + 0.5) - 0.01)), 4,
            20)) {}

  std::string svg(const std::vector<SizeRow>& rows, std::uint64_t claimed) const {
    const auto bottom = top + row_pitch * static_cast<int>(rows.size());
    auto picture = text::format(R"(<svg viewBox="0 0 920 {}" role="img" aria-label="Group sizes">)",
                                bottom + 16);
    for (int i = 0; i <= doublings_; ++i) {
      picture += text::format(R"(<text class="tick" x="{:.1f}" y="{}">{}</text>)", x(1U << i),
                              bottom + 11, 1U << i);
    }
    for (std::size_t i = 0; i < rows.size(); ++i)
      picture += row(rows[i], top + row_pitch * static_cast<int>(i));
    if (claimed > 0) {
      picture += text::format(
          R"(<path class="claim" d="M{0:.1f} {1}V{2}"/><text class="tick" x="{0:.1f}" y="10">claims {3}</text>)",
          x(claimed) + mark_width, top - 3, bottom - 2, claimed);
    }
    return picture + "</svg>\n";
  }

 private:
  static constexpr int top = 16;
  static constexpr int row_pitch = 24;
  static constexpr double left = 90;
  static constexpr double length = 700;
  static constexpr double mark_width = 4;

  double x(std::uint64_t size) const {
    const auto doublings = std::log2(static_cast<double>(std::max<std::uint64_t>(size, 1)));
    return left + length * std::min(doublings / doublings_, 1.0);
  }

  std::string bar(std::string_view kind, NumberRun run, int y, const std::string& tip) const {
    return text::format(
        R"(<rect class="{}" x="{:.1f}" y="{}" width="{:.1f}" height="18"><title>{}</title></rect>)",
        kind, x(run.first) - mark_width / 2, y, x(run.last) - x(run.first) + mark_width, tip);
  }

  std::string row(const SizeRow& sizes, int y) const {
    const auto largest = largest_in(sizes.ok);
    auto shapes = text::format(R"(<text x="0" y="{}">{}</text>)", y + 13, sizes.name) +
                  bar("track", {1, 1U << doublings_}, y, "not tried");
    if (largest > 0) shapes += bar("reach", {1, largest}, y, "not tried");
    const auto mark = [&](std::string_view kind, const std::vector<NumberRun>& runs) {
      for (const auto& run : runs) {
        const auto span = run.first == run.last ? "" : text::format("-{}", run.last);
        shapes += bar(kind, run, y, text::format("{}{}: {}", run.first, span, kind));
      }
    };
    mark("works", sizes.ok);
    mark("fails", sizes.failed);
    return shapes + text::format(R"(<text x="{}" y="{}">{}</text>)", left + length + 16, y + 13,
                                 largest > 0 ? text::format("largest: {}", largest) : "none works");
  }

  int doublings_;
};

}  // namespace

std::string size_picture(const std::vector<PicturedDevice>& devices) {
  std::uint64_t largest = 0;
  for (const auto& pictured : devices) {
    largest = std::max(largest, claimed_limit(pictured.device));
    for (const auto& row : rows_of(pictured.device)) {
      largest = std::max({largest, largest_in(row.ok), largest_in(row.failed)});
    }
  }
  const SizeDrawing drawing(largest);
  std::string figures;
  for (const auto& [title, device] : devices) {
    const auto rows = rows_of(device);
    if (rows.empty()) continue;
    figures += "<figure><figcaption>" + escape::markup(title) + "</figcaption>" +
               drawing.svg(rows, claimed_limit(device)) + "</figure>\n";
  }
  if (figures.empty()) return "";
  return "<h2>Group sizes</h2>\n<p class=\"quiet\">Each mark is a size that was launched: a green "
         "one works, and a red one was refused or gave a wrong result.</p>\n" +
         figures;
}

}  // namespace clprobe
