#include "worker/breadcrumb.hpp"

#include <algorithm>
#include <charconv>

namespace clprobe {
namespace {

// Three digits, the time, a space, the call, a line end, the case's label, a zero.
constexpr std::size_t digits = 3;
constexpr std::size_t longest_record = 1024;

char digit(int number) { return static_cast<char>('0' + number); }

}  // namespace

void write_breadcrumb(std::FILE* file, const Position& position) {
  const auto& where = position.whereabouts;
  std::string record{digit(position.inside), digit(where.shared_program),
                     digit(static_cast<int>(where.severity))};
  record.append(std::to_string(position.entered.time_since_epoch().count())).append(" ");
  record.append(position.call).append("\n").append(where.case_label);
  std::rewind(file);
  std::fwrite(record.c_str(), 1, record.size() + 1, file);
}

Position read_breadcrumb(const std::string& path) {
  auto record = os::exists(path) ? os::read_file(path, longest_record) : "";
  record.resize(std::min(record.size(), record.find('\0')));
  const auto line_end = record.find('\n');
  const auto space = record.find(' ');
  if (line_end == std::string::npos || space > line_end || space < digits) return {};
  using Clock = std::chrono::steady_clock;
  Clock::rep ticks = 0;
  std::from_chars(record.data() + digits, record.data() + space, ticks);
  return {.call = record.substr(space + 1, line_end - space - 1),
          .inside = record[0] == '1',
          .whereabouts = {.case_label = record.substr(line_end + 1),
                          .severity = static_cast<Severity>(std::clamp(record[2] - '0', 0, 2)),
                          .shared_program = record[1] == '1'},
          .entered = Clock::time_point(Clock::duration(ticks))};
}

}  // namespace clprobe
