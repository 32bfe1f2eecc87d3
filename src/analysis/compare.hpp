#pragma once

#include <string>
#include <unordered_map>

#include "analysis/gates.hpp"
#include "analysis/tabulation.hpp"
#include "model/comparison.hpp"

// Both classes take reports one at a time and keep none, as there may be thousands.
namespace clprobe {

// Every device against every other.
class Matrix {
 public:
  void add(const std::string& name, const Report& report);
  Comparison comparison() const;

 private:
  Tabulation tabulation_;
  text::Strings incomplete_reports_;
};

// Later reports against an earlier one, device by device.
class BeforeAndAfter {
 public:
  BeforeAndAfter(Comparison::Kind kind, std::string name, Report before);
  void add(const std::string& name, const Report& after, const IsAccepted& is_accepted = {});
  const Comparison& comparison() const { return comparison_; }
  const Report& before() const { return before_; }

 private:
  void add_grid(Grid grid);

  std::string name_;
  Report before_;
  Comparison comparison_;
  std::unordered_map<std::string, std::size_t> grid_numbers_;
};

}  // namespace clprobe
