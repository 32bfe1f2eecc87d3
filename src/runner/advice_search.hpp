#pragma once

#include <map>
#include <tuple>

#include "pool/devices.hpp"
#include "runner/evidence.hpp"
#include "runner/plan.hpp"

namespace clprobe {

// Looks for ways around the confirmed failures of one device, and adds them to their evidence. It
// must outlive the pool's run.
class AdviceSearch {
 public:
  AdviceSearch(const Plan& plan, Devices& devices, std::size_t device,
               std::vector<Evidence>& evidence)
      : plan_(plan), devices_(devices), device_(device), evidence_(evidence) {}

  // `device` stands for the same device with this setting, as NAME=value.
  void offer_setting(std::string setting, std::size_t device);
  void start(std::size_t position, const Result& failure);
  // Nothing more is tried.
  void stop() { is_stopped_ = true; }

 private:
  struct Case {
    std::size_t position;
    // If given, the search ends once this names another probe: an earlier one of the same oddity.
    const std::size_t* lead = nullptr;
  };

  void submit(Case failure, Task task, std::function<void(Completion)> on_end);
  void try_workaround(Case failure, bool tries_all);
  void try_unoptimised(Case failure);
  void try_setting(Case failure);
  bool has_passed(const std::string& id) const;

  const Plan& plan_;
  Devices& devices_;
  std::size_t device_;
  std::vector<Evidence>& evidence_;
  std::map<std::tuple<std::string, Severity, Impact>, std::size_t> leads_;
  std::string setting_;
  std::size_t device_with_setting_ = 0;
  bool is_stopped_ = false;
};

}  // namespace clprobe
