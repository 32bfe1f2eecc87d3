#pragma once

#include <concepts>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "opencl/calls.hpp"
#include "probe/observation.hpp"
#include "text/strings.hpp"

namespace clprobe {

// Thrown to end a probe early.
struct ProbeFailed {
  Failure failure;
};
struct ProbeSkipped {
  std::string reason;
};

// Names what is being compared, for "<subject>: expected 1, got 0". Either fixed words, to which
// an index is added if there are several elements, or a function of the element's index.
class Subject {
 public:
  Subject(const char* words) : words_(words) {}
  Subject(std::string words) : words_(std::move(words)) {}
  template <std::invocable<std::size_t> F>
  Subject(F describe) : describe_(std::move(describe)) {}

  std::string of(std::size_t index, std::size_t count) const;

 private:
  std::string words_;
  std::function<std::string(std::size_t)> describe_;
};

template <class T>
struct Interval {
  T low;
  T high;
};
// The values that one element may have.
template <class T>
using AnyOf = std::vector<Interval<T>>;

// Expectations. The first that does not hold ends the probe. A probe that ends without having had
// any is itself reported as broken.
class Checks : public Calls {
 public:
  using Calls::Calls;

  // Floats must match in sign and value, and any NaN matches a NaN.
  template <class T>
  void expect_equal(const Host<T>& actual, const std::vector<T>& expected, const Subject& subject) {
    const std::string bytes(bytes_of(expected));
    expect_bounds(actual, {{bytes, bytes}}, subject);
  }
  template <class T>
  void expect_all(const Host<T>& actual, std::type_identity_t<T> expected, const Subject& subject) {
    expect_equal(actual, std::vector<T>(actual.size(), expected), subject);
  }
  template <class T>
  void expect_between(const Host<T>& actual, std::type_identity_t<T> low,
                      std::type_identity_t<T> high, const Subject& subject) {
    expect_within(actual, std::vector<AnyOf<T>>(actual.size(), {{low, high}}), subject);
  }
  template <std::integral T>
  void expect_at_least(const Host<T>& actual, std::type_identity_t<T> low, const Subject& subject) {
    expect_between(actual, low, std::numeric_limits<T>::max(), subject);
  }
  template <class T>
  void expect_within(const Host<T>& actual, const std::vector<AnyOf<T>>& allowed,
                     const Subject& subject) {
    std::vector<std::string_view> intervals;
    for (const auto& choices : allowed) intervals.push_back(bytes_of(choices));
    expect_bounds(actual, as_bounds(intervals, sizeof(T)), subject);
  }
  // That nothing has written to it since it was poisoned.
  void expect_untouched(const Span& actual, const Subject& subject);
  // The untyped form of all the above.
  void expect_bounds(const Span& actual, const std::vector<Bounds>& allowed,
                     const Subject& subject);
  // The same with bounds for the first values only, which then repeat.
  void expect_pattern(const Span& actual, const std::vector<Bounds>& allowed,
                      const Subject& subject);

  // For two values that both differ from run to run: objects, pointers, or times as
  // Host::element(). They are compared as unsigned numbers.
  void expect_same(const Operand& actual, const Operand& expected, const std::string& what);
  void expect_not_after(const Operand& earlier, const Operand& later, const std::string& what);

  // For values that may come in any order. Integers only.
  void sort(const Span& values);

  // `what` completes "... is refused" and "... is accepted".
  void expect_success(const Status& status, const std::string& what);
  // With any error code. Show first that the same call works without the mistake.
  void expect_refused(const Status& status, const std::string& what);
  // The same, and an error code other than these is a note.
  void expect_error(const Status& status, const std::vector<cl_int>& codes,
                    const std::string& what);

  // That the text holds one of the choices. Drivers may write anything around it.
  void expect_text(const Text& actual, const text::Strings& choices, const std::string& what);
  // That it holds `piece` exactly `times` times, which may be 0.
  void expect_count(const Text& actual, const std::string& piece, std::size_t times,
                    const std::string& what);

  // For what the others cannot say. A probe that uses it has no reproducer.
  void expect_that(bool holds, const Complaint& complaint);

  // How much failures matter from here on, instead of the probe's own severity.
  void judge_as(Severity severity);
  // Everyday use has gone right, so a failure from here on is at most rare.
  void go_beyond_everyday_use() { impact_ = Impact::rare; }
  // A failure from here on counts the few tries, among many, that lost a race.
  void judge_as_race() { is_race_ = true; }
  // The part of the specification that rules from here on, instead of the probe's own.
  void cite(std::string spec) { cited_spec_ = std::move(spec); }
  // A failure from here on is one oddity with all others of this cause.
  void name_cause(std::string cause) { named_cause_ = std::move(cause); }
  // Words that replace the summary if the next expectation fails.
  void phrase_next(std::string summary) { next_summary_ = std::move(summary); }
  // Ends the current case, or the probe, without a verdict.
  [[noreturn]] static void skip(std::string reason);

  // Kept whatever the outcome: a measurement for scripts, one for people, and a driver's words.
  // A fact is null if it was measured, and no number is large enough.
  void fact(const std::string& name, Value value) { seen_.facts[name] = std::move(value); }
  void observe(std::string measurement) { seen_.measurement = std::move(measurement); }
  void attach_log(std::string_view log);

 protected:
  static Failure refusal(const char* function, cl_int status);
  // Adds the complaint, and where the probe is.
  Failure located(Failure failure, Complaint complaint) const;
  [[noreturn]] void fail(Complaint complaint, Failure failure = {});

  Observation seen_;
  Whereabouts whereabouts_;
  std::size_t expectations_ = 0;
  std::string next_summary_;
  std::string last_launch_;
  std::string cited_spec_;
  std::string named_cause_;
  Impact impact_ = Impact::everyday;
  bool is_race_ = false;

 private:
  static std::vector<Bounds> as_bounds(const std::vector<std::string_view>& intervals,
                                       std::size_t size);
  void count_expectation();
};

}  // namespace clprobe
