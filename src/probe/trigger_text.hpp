#pragma once

#include <functional>
#include <string>
#include <utility>

namespace clprobe {

// What a user's kernel has to hold to meet a probe's fault: globs of the constructs that
// kernel_source/constructs.hpp lists, of which any will do. ">" separates several such lists, and
// then the first that the probe's own kernel holds counts.
class TriggerText {
 public:
  TriggerText() = default;
  TriggerText(const char* text) : text_(text) {}
  TriggerText(std::string text) : text_(std::move(text)) {}
  // For one that takes work, which most runs can do without.
  explicit TriggerText(std::function<std::string()> write) : write_(std::move(write)) {}

  explicit operator bool() const { return write_ || !text_.empty(); }
  std::string text() const { return write_ ? write_() : text_; }

 private:
  std::string text_;
  std::function<std::string()> write_;
};

}  // namespace clprobe
