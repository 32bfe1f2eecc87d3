#pragma once

#include "replay/difference.hpp"
#include "replay/replayer.hpp"

namespace clprobe::replay {

struct Launch {
  std::shared_ptr<const launch::TestProgram> program;
  launch::Launch test;    // whose arguments have inputs only
  bool may_hang = false;  // so no GPU gets it
};

// What one run of a launch has left.
struct Output {
  Observation seen;
  std::map<std::size_t, std::string> changed;  // the memory of arguments, by their index

  bool has_ended() const { return seen.passed(); }
  // Whether the kernel itself has crashed, hung or stored out of bounds.
  bool has_broken() const;
};

// In the first argument in which two outputs differ.
struct Difference {
  std::size_t argument = 0;
  Mismatches mismatches;
};

// The replays of one launch. Each is made when it is first asked for.
class Replays {
 public:
  Replays(Replayer& runner, Launch replayed);

  Replayer& replayer;
  const Launch launch;
  const kernel_source::Latitude latitude;

  const Output& on(std::size_t device, Way way = Way::plain);
  // Makes these side by side.
  void prepare(const std::vector<std::pair<std::size_t, Way>>& wanted);

  // Both must have ended.
  std::optional<Difference> difference(const Output& ours, const Output& theirs);
  Versions versions_of(std::size_t argument, const Output& ours, const Output& theirs);
  // These two cost a build or two, once.
  Reading reading_of(std::size_t argument);
  std::string name_of(std::size_t argument);

 private:
  Output run(std::size_t device, Way way);
  launch::KernelTest nudged(launch::KernelTest test, double factor);
  const Fields& signature();
  std::string_view content_of(const Output& output, std::size_t argument);

  std::map<std::pair<std::size_t, Way>, Output> outputs_;
  std::map<std::size_t, std::string> inputs_;
  std::optional<Fields> signature_;
};

}  // namespace clprobe::replay
