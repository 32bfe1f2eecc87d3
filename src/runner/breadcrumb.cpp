#include "runner/breadcrumb.hpp"

#include <algorithm>
#include <charconv>

namespace clprobe {
namespace {

// Three digits, the time, a space, the call, a line end, the case's label, a zero.
constexpr std::size_t digits = 3;
constexpr std::size_t longest_record = 1024;

char digit(int number) { return static_cast<char>('0' + number); }

}  // namespace

BreadcrumbWriter::BreadcrumbWriter(const std::string& path) : file_(os::open_file(path, "wb")) {
  std::setvbuf(file_.get(), nullptr, _IONBF, 0);
}

void BreadcrumbWriter::entering(const char* call) {
  position_.call = call;
  position_.inside = true;
  position_.entered = std::chrono::steady_clock::now();
  write();
}

void BreadcrumbWriter::returned() {
  position_.inside = false;
  write();
}

void BreadcrumbWriter::moved_to(const Whereabouts& whereabouts) {
  position_.whereabouts = whereabouts;
  write();
}

void BreadcrumbWriter::write() {
  const auto& where = position_.whereabouts;
  std::string record{digit(position_.inside), digit(where.shared_program),
                     digit(static_cast<int>(where.severity))};
  record.append(std::to_string(position_.entered.time_since_epoch().count())).append(" ");
  record.append(position_.call).append("\n").append(where.case_label);
  std::rewind(file_.get());
  std::fwrite(record.c_str(), 1, record.size() + 1, file_.get());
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
