#pragma once

#include <stdexcept>
#include <string>

#include "model/trace.hpp"

namespace clprobe {

// The message completes "there is no reproducer, because ...".
struct NotExpressible : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct CStatements {
  std::string sources;  // texts of several lines, as constants for the top of the file
  std::string body;     // of main()
};

// Throws NotExpressible.
CStatements as_c_statements(const trace::Trace& steps);

}  // namespace clprobe
