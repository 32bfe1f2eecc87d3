#pragma once

#include <string>
#include <vector>

#include "kernel_source/rewriter.hpp"

namespace clprobe::kernel_source {

// The branches of a source's #if directives. Only a device's own preprocessor knows which of them
// it takes, so it is asked. `taken` has a flag for each branch.
class Branches {
 public:
  static constexpr const char* inquiry_kernel = "clprobe_branches";

  explicit Branches(std::string_view source);

  std::size_t count() const { return count_; }
  // A program of nothing but the directives, whose kernel fills `taken`.
  std::string inquiry() const;
  // The source with blanks in place of the conditions, and of the branches that are not taken.
  std::string live(const std::vector<bool>& taken) const;
  // The source in which each condition that asks about the device has that device's answer.
  // The condition stays in a comment.
  std::string portable(const std::vector<bool>& taken) const;

 private:
  struct Directive {
    std::string_view name;
    std::size_t start = 0;  // among the tokens
    std::size_t end = 0;

    bool opens_branch() const { return name.starts_with("if") || name.starts_with("el"); }
  };

  std::string_view source_;
  Code code_;
  std::vector<Directive> directives_;
  std::size_t count_ = 0;
};

// Undoes Branches::portable(), so that a device answers those conditions for itself.
std::string with_own_conditions(std::string_view source);

}  // namespace clprobe::kernel_source
