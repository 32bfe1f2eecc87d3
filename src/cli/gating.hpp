#pragma once

#include <functional>
#include <optional>

#include "analysis/accepted.hpp"
#include "analysis/compare.hpp"
#include "analysis/gates.hpp"
#include "cli/command.hpp"
#include "render/material.hpp"

namespace clprobe {

// The gates that the command line asks for.
class Gates {
 public:
  // Throws InputError now for what could not be read or written later. `narrow` is applied to
  // the baseline.
  explicit Gates(const Arguments& arguments, const std::function<void(Report&)>& narrow = {});

  bool are_any() const;
  // Throws InputError if the baseline has none of the probes of a device from `origin`.
  void check_baseline_covers(const DeviceReport& device, const std::string& origin) const;
  // The report, with what the baseline and the accepted failures say of it.
  Material material_for(const std::string& origin, const Report& report);
  // Says on stderr why any has failed, and writes the file of --write-accept.
  ExitCode judge(const Report& report) const;

 private:
  bool judges_results() const;
  IsAccepted acceptance() const;
  text::Strings reasons_to_fail(const Report& report) const;
  void write_accepted(const Report& report) const;

  const Arguments& arguments_;
  std::vector<Requirement> requirements_;
  std::optional<BeforeAndAfter> baseline_;
  std::optional<AcceptedFailures> accepted_;
  AcceptedFailures to_update_;
};

}  // namespace clprobe
