#pragma once

#include <stdexcept>

namespace clprobe {

// Bad usage, a bad input file or an unwritable output. The message names the cause, and the
// program ends with status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace clprobe
