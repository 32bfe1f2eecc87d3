#include "probe/checks.hpp"

#include <algorithm>
#include <cstring>

#include "text/diagnostics.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

constexpr std::size_t longest_quote = 120;

bool comes_with_a_log(cl_int status) {
  return status == CL_BUILD_PROGRAM_FAILURE || status == CL_COMPILE_PROGRAM_FAILURE ||
         status == CL_LINK_PROGRAM_FAILURE;
}

std::string in_quotes(std::string_view words) {
  return "\"" + text::printable(text::shortened(words, longest_quote)) + "\"";
}

// The lines that come closest to the expected text, since drivers may chatter around them.
std::string_view nearest_lines(std::string_view actual, std::string_view expected) {
  std::size_t start = 0;
  for (std::size_t length = 1; length <= std::min(expected.size(), longest_quote); ++length) {
    const auto found = actual.find(expected.substr(0, length), start);
    if (found == actual.npos) break;
    start = found;
  }
  const auto line_start = actual.substr(0, start).rfind('\n');
  actual.remove_prefix(line_start == actual.npos ? 0 : line_start + 1);
  std::size_t end = 0;
  for (std::size_t i = 0; i < text::lines(expected).size(); ++i) {
    end = std::min(actual.find('\n', end), actual.size() - 1) + 1;
  }
  return actual.substr(0, end);
}

std::vector<Bounds> repeated_for(const Span& actual, std::vector<Bounds> allowed) {
  for (auto& [low, high] : allowed) {
    for (auto* bytes : {&low, &high}) {
      while (bytes->size() < actual.size_in_bytes()) *bytes += *bytes;
      bytes->resize(actual.size_in_bytes());
    }
  }
  return allowed;
}

}  // namespace

std::string Subject::of(std::size_t index, std::size_t count) const {
  if (describe_) return describe_(index);
  return count == 1 ? words_ : text::format("{} [{}]", words_, index);
}

std::vector<Bounds> Checks::as_bounds(const std::vector<std::string_view>& intervals,
                                      std::size_t size) {
  std::size_t most = 1;
  for (const auto choices : intervals) most = std::max(most, choices.size() / (2 * size));
  std::vector<Bounds> bounds(most);
  for (const auto choices : intervals) {
    if (choices.empty()) throw std::logic_error("an element has no allowed value");
    for (std::size_t i = 0; i < most; ++i) {
      const auto at = std::min(i * 2 * size, choices.size() - 2 * size);
      bounds[i].low += choices.substr(at, size);
      bounds[i].high += choices.substr(at + size, size);
    }
  }
  return bounds;
}

void Checks::count_expectation() {
  ++expectations_;
  next_summary_.clear();
}

Failure Checks::refusal(const char* function, cl_int status) {
  return {.kind = Failure::Kind::refusal, .call = function, .status = status};
}

Failure Checks::located(Failure failure, Complaint complaint) const {
  const auto& label = failure.case_label = whereabouts_.case_label;
  failure.severity = whereabouts_.severity;
  failure.impact = impact_;
  failure.spares_some_rounds = is_race_;
  failure.launch = last_launch_;
  failure.spec = cited_spec_;
  failure.known_cause = named_cause_;
  if (!label.empty()) complaint.summary.insert(0, label + ": ");
  if (!next_summary_.empty()) complaint.summary = next_summary_;
  failure.complaint = std::move(complaint);
  return failure;
}

void Checks::fail(Complaint complaint, Failure failure) {
  note(trace::Failed{});
  throw ProbeFailed{located(std::move(failure), std::move(complaint))};
}

void Checks::skip(std::string reason) { throw ProbeSkipped{std::move(reason)}; }

void Checks::judge_as(Severity severity) {
  whereabouts_.severity = severity;
  tracer_.moved_to(whereabouts_);
}

void Checks::attach_log(std::string_view log) { seen_.log = text::as_log(log); }

void Checks::expect_bounds(const Span& actual, const std::vector<Bounds>& allowed,
                           const Subject& subject) {
  if (actual.size() == 0 || allowed.front().low.size() != actual.size_in_bytes()) {
    throw std::logic_error("an expectation has the wrong number of values");
  }
  expect_pattern(actual, allowed, subject);
}

void Checks::expect_pattern(const Span& actual, const std::vector<Bounds>& allowed,
                            const Subject& subject) {
  const auto& type = actual.type();
  const std::string_view lows = allowed.front().low;
  const auto period = lows.size() / type.size;
  std::size_t first_wrong = 0;
  std::size_t wrong = 0;
  for (std::size_t start = 0; start < actual.size(); start += period) {
    const auto bytes = actual.bytes().substr(start * type.size, lows.size());
    if (lows.starts_with(bytes)) continue;
    for (std::size_t i = 0; i < bytes.size() / type.size; ++i) {
      if (!is_allowed(bytes, allowed, type, i) && wrong++ == 0) first_wrong = start + i;
    }
  }
  if (wrong == 0 && !is_tracing()) return count_expectation();

  const auto what = subject.of(first_wrong, actual.size());
  if (is_tracing()) {
    note(trace::ExpectValues{Operand::address_of(actual).described(), type,
                             repeated_for(actual, allowed), first_wrong, what});
  }
  if (wrong == 0) return count_expectation();

  const auto place = first_wrong % period;
  const auto bytes = actual.bytes().substr((first_wrong - place) * type.size);
  const auto bits = element_bits(bytes, type, place);
  const bool unwritten = is_poison(bits, type) && type.size > 1;
  const auto wanted = describe_allowed(allowed, type, place);
  const auto expected = is_poison(element_bits(lows, type, place), type) ? "no write" : wanted;
  const auto observed = unwritten ? "nothing was stored" : describe_element(bits, type);
  const auto tally =
      actual.size() > 1 ? text::format(" ({} of {} wrong)", wrong, actual.size()) : "";
  const auto is_zero = [&](std::string_view values) {
    return type.kind == ElementType::Kind::floating &&
           floating_value(element_bits(values, type, place), type) == 0;
  };
  const auto is_only_zero = [&](const Bounds& one) {
    return is_zero(one.low) && is_zero(one.high);
  };
  fail({text::format("{}: expected {}, {} {}{}", what, expected, unwritten ? "but" : "got",
                     observed, tally),
        expected, observed},
       {.kind = Failure::Kind::wrong_result,
        .only_sign_of_zero =
            is_zero(bytes) && std::all_of(allowed.begin(), allowed.end(), is_only_zero),
        .nothing_stored = unwritten});
}

void Checks::expect_untouched(const Span& actual, const Subject& subject) {
  const std::string poison(actual.size_in_bytes(), static_cast<char>(poison_byte));
  expect_bounds(actual, {{poison, poison}}, subject);
}

void Checks::expect_same(const Operand& actual, const Operand& expected, const std::string& what) {
  note_helper("EXPECT_SAME", {what, actual, expected});
  if (actual.as<std::uint64_t>() == expected.as<std::uint64_t>()) return count_expectation();
  const std::string observed = actual.as<std::uint64_t>() == 0 ? "NULL" : "another";
  fail({text::format("{}: expected the same value, got {}", what, observed), "the same value",
        observed});
}

void Checks::expect_not_after(const Operand& earlier, const Operand& later,
                              const std::string& what) {
  note_helper("expect_not_after", {what, earlier, later});
  const auto first = earlier.as<std::uint64_t>();
  const auto second = later.as<std::uint64_t>();
  if (first <= second) return count_expectation();
  const auto observed = text::format("{} before {}", first, second);
  fail({text::format("{}: expected a rising order, got {}", what, observed), "a rising order",
        observed});
}

void Checks::sort(const Span& values) {
  const auto& type = values.type();
  const bool is_signed = type.kind == ElementType::Kind::signed_integer;
  std::vector<std::uint64_t> all;
  for (std::size_t i = 0; i < values.size(); ++i)
    all.push_back(element_bits(values.bytes(), type, i));
  std::sort(all.begin(), all.end(), [&](std::uint64_t a, std::uint64_t b) {
    return is_signed ? signed_value(a, type) < signed_value(b, type) : a < b;
  });
  for (std::size_t i = 0; i < all.size(); ++i) {
    std::memcpy(values.address() + i * type.size, &all[i], type.size);
  }
  note_helper("SORT", {Operand::address_of(values), values.size()});
}

void Checks::expect_success(const Status& status, const std::string& what) {
  note_helper("expect_success", {what, status.variable.element()});
  if (status.ok()) return count_expectation();
  const auto name = status_name(status.code());
  const auto error = comes_with_a_log(status.code()) ? text::first_error(seen_.log) : "";
  fail({text::format("{} is refused ({})", what, error.empty() ? name : text::signature(error)),
        "CL_SUCCESS", name},
       refusal(status.function, status.code()));
}

void Checks::expect_refused(const Status& status, const std::string& what) {
  note_helper("expect_refused", {what, status.variable.element()});
  if (!status.ok()) return count_expectation();
  fail({text::format("{} is accepted by {}", what, status.function), "an error code", "CL_SUCCESS"},
       {.call = status.function});
}

void Checks::expect_error(const Status& status, const std::vector<cl_int>& codes,
                          const std::string& what) {
  expect_refused(status, what);
  text::Strings names;
  for (const auto code : codes) names.push_back(status_name(code));
  if (is_tracing()) {
    std::vector<Operand> items;
    for (std::size_t i = 0; i < codes.size(); ++i)
      items.emplace_back(Named{codes[i], names[i].c_str()});
    items.emplace_back(0);
    note_helper("expect_error", {what, status.variable.element(), list<cl_int>(items)});
  }
  const auto name = status_name(status.code());
  if (text::has(names, name)) return;
  const auto expected = text::join(names, " or ");
  fail({text::format("{} is refused with {} instead of {}", what, name, expected), expected, name},
       {.kind = Failure::Kind::other_error, .call = status.function, .status = status.code()});
}

void Checks::expect_text(const Text& actual, const text::Strings& choices,
                         const std::string& what) {
  if (is_tracing()) {
    std::vector<Operand> items(choices.begin(), choices.end());
    items.emplace_back(nullptr);
    note_helper("expect_text", {what, actual, list<const char*>(items)});
  }
  const auto found = [&](const std::string& choice) {
    return text::contains(actual.view(), choice);
  };
  if (std::any_of(choices.begin(), choices.end(), found)) return count_expectation();

  text::Strings quoted;
  for (const auto& choice : choices) quoted.push_back(in_quotes(choice));
  const auto expected = text::join(quoted, " or ");
  const auto observed =
      actual.view().empty() ? "nothing" : in_quotes(nearest_lines(actual.view(), choices.front()));
  fail({text::format("{}: expected {}, got {}", what, expected, observed), expected, observed},
       {.kind = Failure::Kind::wrong_result});
}

void Checks::expect_count(const Text& actual, const std::string& piece, std::size_t times,
                          const std::string& what) {
  note_helper("expect_count", {what, actual, piece, times});
  const auto found = text::count(actual.view(), piece);
  if (found == times) return count_expectation();
  const auto expected = text::format("{} {}", in_quotes(piece), text::counted(times, "time"));
  const auto observed = found == 0 ? in_quotes(nearest_lines(actual.view(), piece))
                                   : "it " + text::counted(found, "time");
  fail({text::format("{}: expected {}, got {}", what, expected, observed), expected, observed});
}

void Checks::expect_that(bool holds, const Complaint& complaint) {
  note_untraceable("its verdict is worked out on the host");
  if (!holds) fail(complaint);
  count_expectation();
}

}  // namespace clprobe
