#pragma once

#include "experiment/comparer.hpp"
#include "experiment/program.hpp"

namespace clprobe::experiment {

// The two patterns for memory that a correct kernel does not read. As a float the second is large
// and finite, so that a product with 0 is still 0.
inline constexpr std::uint8_t pattern_a = 0x00;
inline constexpr std::uint8_t pattern_b = 0x4B;

// One way to run a launch.
struct Variant {
  Build build;
  Rewriting rewriting;
  std::uint8_t bands = pattern_a;
  std::uint8_t local_fill = pattern_a;
  // For what nothing has written to, and for write-only buffers: in all of them, or in one.
  std::optional<std::uint8_t> buffer_fill;
  std::optional<std::size_t> filled_argument;
  int repeat = 0;
  bool needs_guards = false;  // so it is not run without them, if they do not build

  auto operator<=>(const Variant&) const = default;  // NOLINT(modernize-use-nullptr)
};

// The runs of one launch. Each is made when it is first asked for.
class Trials {
 public:
  // With `may_hang` no GPU gets it.
  Trials(Replayer& runner, Program& source, launch::Launch given, bool may_hang);

  Replayer& replayer;
  Program& program;
  const launch::Launch launch;
  const kernel_source::Traits traits;

  bool has_run(const Variant& variant) const { return outputs_.contains(variant); }
  const Output& of(const Variant& variant);
  const Output& plain() { return of({{program.home()}}); }
  // What the watched program got, if it got anything.
  const Output* recorded() const { return recorded_ ? &*recorded_ : nullptr; }
  // Makes these side by side.
  void prepare(const std::vector<Variant>& variants);
  double items() const;
  // Whether the device has such a build for this kernel.
  bool has(const Build& build) const;

  // Both must have ended. The first difference costs a build, which gives the arguments' types.
  Differences differences(const Output& ours, const Output& theirs);
  Contrast contrast(const Differences& differences, const Output& ours, const Output& theirs);
  const Reading& reading_of(std::size_t argument);
  // Spares that build.
  void assume(std::size_t argument, const Reading& reading) { readings_[argument] = reading; }
  std::string name_of(std::size_t argument);

 private:
  bool is_safe(const Variant& variant) const;
  Output run(Variant variant);
  Output run_once(const Variant& variant);
  launch::Launch launch_for(const Variant& variant, const std::string& folder);
  Bytes shared(std::size_t argument, std::string bytes);
  Declared declared(std::size_t argument);
  Reading reading_of_memory(std::size_t owner, const Output::Memory& sample);
  std::string signature_entry(const char* list, std::size_t argument);

  bool may_hang_;
  std::map<Variant, Output> outputs_;
  std::optional<Output> recorded_;
  std::optional<Fields> signature_;
  std::map<std::size_t, Reading> readings_;
  std::mutex mutex_;  // guards the next
  std::multimap<std::size_t, Bytes> contents_;
};

}  // namespace clprobe::experiment
