#pragma once

#include "experiment/open_values.hpp"

namespace clprobe::experiment {

// Each changes one thing that cannot change a correct kernel's result on a correct driver.
class Experiments {
 public:
  Experiments(Trials& trials, OpenValues& open) : trials_(trials), open_(open) {}

  struct Finding {
    Shown shown = Shown::not_run;
    Sign sign;

    Finding(Shown outcome = Shown::not_run) : shown(outcome) {}
    Finding(Sign found) : shown(Shown::yes), sign(std::move(found)) {}
  };

  const Finding& run(Sign::Kind kind, const Build& build);

 private:
  Finding dispatch(Sign::Kind kind, const Build& build);
  Sign sign_at(const kernel_source::Site& site);
  Sign sign_at(const Overrun& overrun);
  Finding index(const Build& build);
  Finding wild_pointer(const Build& build);
  Finding overrun(const Build& build);
  Finding store_to_read_only(const Build& build);
  Finding from_logs(Sign::Kind kind, const Build& build);
  Finding order(const Build& build);
  Finding buffer_fill(const Build& build, bool of_write_only);
  // Which differences count, apart from those that follow the order of atomics.
  enum class Counting : std::uint8_t { all, no_padding, no_copies, only_if_all };
  Finding dependence(const Variant& first, const Variant& second, Counting counting);
  bool follows_pattern(const Variant& first, const Variant& second);
  bool counts(Counting counting, std::size_t argument, const Offsets& offsets, const Output& first,
              const Output& second);

  Trials& trials_;
  OpenValues& open_;
  std::map<std::pair<Sign::Kind, Build>, Finding> findings_;
};

}  // namespace clprobe::experiment
